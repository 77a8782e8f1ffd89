"""Alerts that something waits: `channels` says where they go, `queueing` makes their rows, and `sending` sends them."""
