"""The index of a repository's commits."""
