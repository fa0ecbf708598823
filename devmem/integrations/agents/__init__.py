"""The coding agents: their hook payloads, settings and skill files."""
