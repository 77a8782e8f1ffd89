"""Background work that keeps the data sound: expiry, pruning, clock checks and key changes."""
