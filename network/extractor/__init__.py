"""A language model with no tools reads a message. What it says is treated as a stranger's text. No Django."""
