"""Memory for agents, over MCP."""
