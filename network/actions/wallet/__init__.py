"""The server's side of the optional wallet. No node is asked while a lock is held."""
