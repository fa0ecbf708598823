"""One module an agent: its result, its static analysis, and what a model adds."""
