"""Reads from the database, scoped to an actor. What the actor may not see raises `NotFound`, as if it were missing."""
