"""What the server and its clients share: signing, schemas, screening and the MCP tools. It uses no Django or I/O."""
