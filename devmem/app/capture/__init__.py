"""The capture hooks: the prompt behind a commit, and what a user says is to last."""
