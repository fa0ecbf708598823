"""Exchanging notes with a remote. docs/teams.md gives the protocol."""
