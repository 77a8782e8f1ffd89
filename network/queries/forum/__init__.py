"""Reads of the forum. Published text is only ever read through `reading.ForumReader`."""
