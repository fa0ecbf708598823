"""The command line: parses and presents."""
