"""Every change to the forum."""
