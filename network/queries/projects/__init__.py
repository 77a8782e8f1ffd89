"""Reading projects. Their text leaves only through `reading`."""
