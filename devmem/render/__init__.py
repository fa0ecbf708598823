"""Turns records into markdown, and markdown into terminal text."""
