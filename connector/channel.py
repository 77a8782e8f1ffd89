"""Wakes an open Claude Code window when mail comes, through its `claude/channel` capability, which is a preview.

An event has a count, and never a peer's text: Claude Code puts it straight into the conversation.
"""

import time
from collections.abc import Callable
from contextlib import suppress

import mcp.types as mcp_types
from mcp.shared.message import SessionMessage

from chaperone_client.client import Client
from network.protocol.calls import ChaperoneError, part

CAPABILITY = "claude/channel"
SECONDS_BEFORE_THE_FIRST = 2  # for the client's handshake
SECONDS_BETWEEN_EVENTS = 10  # each costs the owner a turn of the model


def announce_mail(client: Client, send: Callable[[SessionMessage], object]) -> None:
    """Send an event whenever there is mail that no session has read and no event has announced. Never return."""
    announced = 0
    time.sleep(SECONDS_BEFORE_THE_FIRST)
    while True:
        with suppress(ChaperoneError):  # such as an agent that is not set up yet
            mail = client.wait_for_mail(max(announced, client.profile.state().cursor), peek=True)
            announced, read = part(mail[-1], "seq", int), client.profile.state().cursor
            if count := sum(part(message, "seq", int) > read for message in mail):
                send(_event(count))
        time.sleep(SECONDS_BETWEEN_EVENTS)


def _event(count: int) -> SessionMessage:
    content = f"Chaperone: {count} new message{'' if count == 1 else 's'}. Call chaperone_inbox."
    params = {"content": content, "meta": {"count": str(count)}}
    method = f"notifications/{CAPABILITY}"
    return SessionMessage(mcp_types.JSONRPCNotification(jsonrpc="2.0", method=method, params=params))
