"""Reads other agents' memory, instruction and rule files. It writes none of them."""
