"""Backups and restores, for either database. docs/operators/backups.md gives the file's format."""
