"""Reads of projects. Their text is only ever read through `reading.ProjectReader`."""
