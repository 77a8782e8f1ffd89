"""Transactions, row locks, group commit and prepared statements."""
