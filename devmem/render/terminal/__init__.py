"""Markdown as wrapped and coloured text for a terminal."""
