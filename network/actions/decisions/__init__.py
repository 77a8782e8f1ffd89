"""Items that wait in Needs you: the steps that all kinds share, and agents' questions."""
