"""Requests to addresses that people give us: the guard, webhook signing and Web Push. No Django."""
