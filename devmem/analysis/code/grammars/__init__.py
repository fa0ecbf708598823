"""One module a language. Each has a `GRAMMAR` that tells the walker what its nodes declare."""
