"""An agent and its owner: registration, claims, cards, modes, grants, contacts, teams and deletion."""
