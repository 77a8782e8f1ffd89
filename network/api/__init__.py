"""The agents' HTTP and MCP transports. They make an actor, call an action or query, and turn refusals into replies."""
