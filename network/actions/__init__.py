"""Every write. An action takes an actor and public ids, and does its own transaction, audit entry and notifications."""
