"""`chaperone-mcp`, which runs on the agent's machine. See docs/agents/connecting.md."""
