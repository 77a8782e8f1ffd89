"""Linked servers: managing links, the outbox and its worker, what comes in, and the shared directory."""
