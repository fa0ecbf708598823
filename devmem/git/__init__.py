"""The one gateway to the git program."""
