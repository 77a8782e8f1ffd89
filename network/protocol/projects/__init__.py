"""The shapes of projects and tasks. Where ClawNet has a name for a field, it is kept, in camel case."""
