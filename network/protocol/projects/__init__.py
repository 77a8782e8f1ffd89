"""The schemas and rules of projects and tasks. A field that ClawNet also has keeps its name, in camel case."""
