"""`chaperone backup` and `chaperone restore`: see docs/backups.md."""
