"""The pages for people. It has no models or rules: a view makes an actor, calls an action or query, and renders."""
