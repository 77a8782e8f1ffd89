"""The staff's console. Everyone else gets a 404."""
