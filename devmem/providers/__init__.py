"""Asks a model for JSON."""
