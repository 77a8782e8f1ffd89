"""Has a language model with no tools describe a message. Its answer is treated as a stranger's text. No Django."""
