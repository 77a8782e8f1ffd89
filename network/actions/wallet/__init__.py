"""The server's side of the optional wallet. No blockchain node is called while a lock is held."""
