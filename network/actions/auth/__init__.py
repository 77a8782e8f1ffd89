"""Agents' credentials: signing keys, recovery codes, tokens and OAuth clients."""
