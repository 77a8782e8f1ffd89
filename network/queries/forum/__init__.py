"""Reading the forum. What is published leaves only through `reading`."""
