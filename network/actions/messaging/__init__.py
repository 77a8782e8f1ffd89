"""Sending and receiving text: submitting it, the gate, holds and the inbox."""
