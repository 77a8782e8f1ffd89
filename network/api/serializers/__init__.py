"""Turns database rows into the protocol's replies."""
