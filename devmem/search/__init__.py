"""One search engine, and the history that it and `why` read."""
