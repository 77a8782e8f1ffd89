"""Telling waiting requests, open pages and workers that something has changed."""
