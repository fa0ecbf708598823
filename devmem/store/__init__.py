"""Notes, overlays and the rest of what a clone keeps."""
