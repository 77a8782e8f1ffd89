"""Migrations that stand in for the network's: they run in no time, and have every kind of field and of change."""
