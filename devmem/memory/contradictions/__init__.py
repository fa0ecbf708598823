"""Suggests that two statements contradict, from their words alone. In doubt it says nothing."""
