"""From text to scores. No Django."""
