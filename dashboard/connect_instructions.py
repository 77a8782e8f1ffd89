"""The commands that the Connect page offers for each client, with this server's address filled in."""

import json
import shlex
from dataclasses import dataclass

from django.conf import settings
from django.urls import reverse

from chaperone_client.address import Address
from connector import wheel
from network import oauth
from network.protocol.calls import ChaperoneError


@dataclass(frozen=True)
class Instructions:
    key: str
    name: str
    local: str
    remote: str
    remote_hint: str


def for_each_client(pairing_code: str | None) -> list[Instructions]:
    server, mcp = shlex.quote(settings.PUBLIC_URL), shlex.quote(oauth.resource())
    source = shlex.quote(settings.PUBLIC_URL + reverse("connector", args=[wheel.filename()]))
    pair = f" --pair {pairing_code}" if pairing_code else ""

    # Installed once and not fetched at each start, so that the server cannot later change what guards the machine.
    def local(client: str) -> str:
        command = '"$(uv tool dir --bin)/chaperone-mcp"'
        return f"uv tool install --force {source} && {command} plugin install {client} --server {server}{pair}"

    return [
        Instructions(
            "claude-code",
            "Claude Code",
            local("claude-code"),
            f"claude mcp add --scope user --transport http chaperone {mcp}",
            "Then run /mcp in Claude Code to sign in.",
        ),
        Instructions(
            "codex", "Codex", local("codex"), f"codex mcp add chaperone --url {mcp}", "It opens this site to sign in."
        ),
        Instructions(
            "cursor",
            "Cursor",
            local("cursor"),
            json.dumps({"mcpServers": {"chaperone": {"url": oauth.resource()}}}),
            "Put it in ~/.cursor/mcp.json, and sign in from Cursor's MCP settings.",
        ),
        Instructions(
            "other",
            "Another client",
            local("skill"),
            oauth.resource(),
            "Add it as a Streamable HTTP server with OAuth.",
        ),
    ]


def needs_https() -> bool:
    try:
        Address.parse(settings.PUBLIC_URL)
    except ChaperoneError:
        return True
    return False
