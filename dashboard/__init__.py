"""The pages for owners. No models and no rules: a view makes an actor, calls inward and picks a template."""
