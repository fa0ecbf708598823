"""What people and agents write down: its index, anchors and relations."""
