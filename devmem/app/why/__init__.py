"""How code came to be, and the reasons that were recorded for it."""
