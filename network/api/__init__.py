"""The signed HTTP transport: it makes an actor, calls inward, and maps refusals to replies."""
