"""The MCP server: a thin layer over the use cases."""
