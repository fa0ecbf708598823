"""The ways in which a git hook can come to call devmem."""
