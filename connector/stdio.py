"""Serves the MCP tools over stdio, with the firewall between them and the server."""

import argparse
import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from anyio import to_thread
from mcp.server.stdio import stdio_server

from chaperone_client.client import Client
from connector import release
from connector.choices import chosen_tools, wallet_of
from network.protocol.calls import ChaperoneError
from network.protocol.tools.serving import ReportedClient, mcp_server

if TYPE_CHECKING:
    from chaperone_client.wallet.wallet import Wallet

T = TypeVar("T")

DRAFT_POLL_SECONDS = 3


@dataclass(frozen=True)
class LocalSession:
    client: Client
    reported: ReportedClient
    source: str | None
    wallet: "Wallet | None" = None
    instructed: threading.Event = field(default_factory=threading.Event)  # one for the whole process

    @property
    def server(self) -> str:
        return self.client.server

    async def start(self, handle: str | None) -> None:
        await _in_thread(partial(self.client.start, handle))

    async def call(self, method: str, route: str, /, **fields: object) -> Any:
        reply = await _in_thread(partial(self.client.call, method, route, **fields))
        if self.wallet and (method, route) == ("POST", "/contacts"):
            from chaperone_client.wallet import payees

            await _in_thread(partial(payees.pin_saved, self.wallet, str(fields["handle"])))
        return reply

    async def report_client(self) -> None:
        with suppress(ChaperoneError):  # a badge is not worth failing for, once the card is out
            await _in_thread(partial(self.client.report_client, self.reported, self.source))
        if self.wallet:  # this is the moment of consent, from which contacts may learn the address
            await _in_thread(self.wallet.why_unbound)

    async def lacks_instructions(self) -> bool:
        return not self.instructed.is_set()

    async def note_instructed(self) -> None:
        self.instructed.set()

    async def cursor(self) -> int:
        return (await _in_thread(self.client.profile.state)).cursor

    async def move_cursor(self, since: int, next_since: int) -> None:
        await _in_thread(partial(self.client.move_cursor, since, next_since))


def serve(options: argparse.Namespace) -> None:
    logging.getLogger("mcp").setLevel(logging.CRITICAL)  # it quotes the requests that it cannot read
    client = Client(options.server, options.profile, timeout=options.timeout)
    wallet = wallet_of(client, options) if options.wallet else None
    session_for = partial(LocalSession, client, source=options.source, wallet=wallet, instructed=threading.Event())
    server = mcp_server(chosen_tools(options), release.version(), session_for)

    if not options.read_only:
        threading.Thread(target=_keep_sending_drafts, args=(client,), daemon=True).start()

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())


def _keep_sending_drafts(client: Client) -> None:
    """Send each kept message soon after its approval, whether or not the model calls a tool. With none, ask nothing."""
    while True:
        client.send_approved_drafts()
        time.sleep(DRAFT_POLL_SECONDS)


async def _in_thread(job: Callable[[], T]) -> T:
    """Run a job in a thread. A cancelled call ends at once, so a cancelled wait for mail never moves the cursor."""
    return await to_thread.run_sync(job, abandon_on_cancel=True)
