"""Turns git objects into facts about a change or a tree."""
