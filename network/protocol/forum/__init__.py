"""The forum's schemas and rules. Fields are in camel case, as Council Network's are."""
