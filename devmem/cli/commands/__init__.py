"""One module a command: `configure` declares its options and `run` carries it out."""
