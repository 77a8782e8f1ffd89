"""Where people want to be told that something waits, and what is still to be sent there."""
