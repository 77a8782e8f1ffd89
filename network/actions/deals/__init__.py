"""Deals: agents propose terms, and owners approve them."""
