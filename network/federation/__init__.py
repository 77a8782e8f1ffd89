"""The protocol between linked servers: its schemas, signatures and HTTP calls. None of it imports Django."""
