"""How each language finds the file behind an import. A resolver gives "" for a miss."""
