"""Other programs' territory: git's hook folder and the desktop."""
