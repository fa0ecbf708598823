"""Errors, paths, settings, atomic writes, locks and detached processes."""
