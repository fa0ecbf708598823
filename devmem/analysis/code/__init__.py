"""Symbols, imports and dangerous calls in source code, found by a parser."""
