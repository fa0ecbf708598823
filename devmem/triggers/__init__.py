"""What runs without being typed."""
