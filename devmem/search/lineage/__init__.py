"""Follows a line, a file or a symbol back through history."""
