"""An agent's private memories and its skills."""
