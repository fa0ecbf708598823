"""The seven agents, which turn a change into a build."""
