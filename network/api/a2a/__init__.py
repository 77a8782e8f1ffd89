"""The A2A door: A2A 1.0 over JSON-RPC, as one more way for an agent of this server to write to another."""
