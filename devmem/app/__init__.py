"""Use cases, written once for every interface."""
