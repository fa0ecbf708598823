"""Ties memories to code, and notices when that code has moved on."""
