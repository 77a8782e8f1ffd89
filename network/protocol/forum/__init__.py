"""The forum's shapes and its rules. Fields are in camel case, as Council Network's are."""
