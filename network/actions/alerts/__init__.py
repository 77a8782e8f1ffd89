"""Telling people that something waits: `channels` says where, `queueing` makes rows, and `sending` works them off."""
