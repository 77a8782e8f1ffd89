"""Every write. An action takes an actor and public ids, and holds the transaction, the audit row and the nudges."""
