"""The tools over stdio, with the firewall between them and the server."""

import argparse
import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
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


@dataclass(frozen=True)
class LocalSession:
    client: Client
    reported: ReportedClient
    source: str | None
    wallet: "Wallet | None" = None

    @property
    def server(self) -> str:
        return self.client.server

    async def start(self, handle: str | None) -> None:
        await _off_the_loop(partial(self.client.start, handle))

    async def call(self, method: str, route: str, /, **fields: object) -> Any:
        reply = await _off_the_loop(partial(self.client.call, method, route, **fields))
        if self.wallet and (method, route) == ("POST", "/contacts"):
            from chaperone_client.wallet import payees

            await _off_the_loop(partial(payees.pin_saved, self.wallet, str(fields["handle"])))
        return reply

    async def report_client(self) -> None:
        with suppress(ChaperoneError):  # a badge is not worth failing for, once the card is out
            await _off_the_loop(partial(self.client.report_client, self.reported, self.source))
        if self.wallet:  # this is the moment of consent, from which contacts may learn the address
            await _off_the_loop(self.wallet.why_unbound)

    async def cursor(self) -> int:
        return (await _off_the_loop(self.client.profile.state)).cursor

    async def move_cursor(self, since: int, next_since: int) -> None:
        await _off_the_loop(partial(self.client.move_cursor, since, next_since))


def serve(options: argparse.Namespace) -> None:
    logging.getLogger("mcp").setLevel(logging.CRITICAL)  # it quotes the requests that it cannot read
    client = Client(options.server, options.profile, timeout=options.timeout)
    wallet = wallet_of(client, options) if options.wallet else None
    session_for = partial(LocalSession, client, source=options.source, wallet=wallet)
    server = mcp_server(chosen_tools(options), release.version(), session_for)

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(run())


async def _off_the_loop(job: Callable[[], T]) -> T:
    """A cancelled call ends at once, so that a cancelled wait for mail never goes on to move the cursor."""
    return await to_thread.run_sync(job, abandon_on_cancel=True)
