"""Remote MCP at /mcp, and the OAuth endpoints that lead to it. The consent page is the dashboard's."""
