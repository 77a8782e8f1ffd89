"""Serves the MCP tools over stdio, with the firewall between them and the server."""

import argparse
import asyncio
import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from anyio import move_on_after, to_thread
from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from chaperone_client.client import Client
from connector import channel, pairing, release
from connector.choices import attach_folders, chosen_tools, wallet_of
from network.protocol.calls import ChaperoneError, Json, part, peer_list
from network.protocol.tools.serving import ReportedClient, mcp_server

if TYPE_CHECKING:
    from chaperone_client.wallet.wallet import Wallet

T = TypeVar("T")

DRAFT_POLL_SECONDS = 3
PROJECT_CHECK_SECONDS = 3  # a server that is down must not hold up the list of tools


@dataclass(frozen=True)
class LocalDisk:
    """The files that a model may send, which are only those in the folders that its owner has named."""

    client: Client
    folders: Sequence[Path]

    async def send(self, handle: str, paths: list[str], fields: Json) -> Json:
        if not self.folders:
            message = (
                "No folder has been named for attachments, so nothing was sent. The owner names one by running "
                "`chaperone-mcp plugin install` again with --attach-from FOLDER, or with CHAPERONE_ATTACH_FROM."
            )
            raise ChaperoneError("no_folders", message)
        return await _in_thread(partial(self.client.send, handle, **fields, files=paths, folders=self.folders))

    async def save(self, file_id: str) -> str:
        return str(await _in_thread(partial(self.client.download, file_id)))


@dataclass(frozen=True)
class LocalSession:
    client: Client
    reported: ReportedClient
    source: str | None
    wallet: "Wallet | None" = None
    instructed: threading.Event = field(default_factory=threading.Event)  # one for the whole process
    folders: Sequence[Path] = ()
    read_only: bool = False
    pairing_code: str | None = None

    @property
    def server(self) -> str:
        return self.client.server

    @property
    def disk(self) -> LocalDisk | None:
        return None if self.read_only else LocalDisk(self.client, self.folders)

    async def start(self, handle: str | None) -> str | None:
        pair = partial(pairing.pair_if_needed, self.client, self.pairing_code or "", handle)
        account = None if self.pairing_code is None else await _in_thread(pair)
        await _in_thread(partial(self.client.start, handle))
        return account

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

    async def is_in_a_project(self) -> bool:
        with move_on_after(PROJECT_CHECK_SECONDS), suppress(ChaperoneError):
            listed = await _in_thread(partial(self.client.call_unscreened, "GET", "/projects", {}))
            return any(part(project, "role", str) != "invited" for project in peer_list(listed, "projects"))
        return False

    async def cursor(self) -> int:
        return (await _in_thread(self.client.profile.state)).cursor

    async def move_cursor(self, since: int, next_since: int) -> None:
        await _in_thread(partial(self.client.move_cursor, since, next_since))


def serve(options: argparse.Namespace) -> None:
    logging.getLogger("mcp").setLevel(logging.CRITICAL)  # it quotes the requests that it cannot read
    client = Client(options.server, options.profile, timeout=options.timeout)
    wallet = wallet_of(client, options) if options.wallet else None
    settings = {"source": options.source, "folders": attach_folders(options), "read_only": options.read_only}
    settings["pairing_code"] = options.pair
    session_for = partial(LocalSession, client, wallet=wallet, instructed=threading.Event(), **settings)
    server = mcp_server(chosen_tools(options), release.version(), session_for, can_notify=True)

    if not options.read_only:
        threading.Thread(target=_keep_sending_drafts, args=(client,), daemon=True).start()

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            experimental: dict[str, dict[str, Any]] = {channel.CAPABILITY: {}} if options.channel else {}
            greeting = server.create_initialization_options(NotificationOptions(tools_changed=True), experimental)
            if options.channel:
                loop = asyncio.get_running_loop()

                def send(event: SessionMessage) -> None:
                    asyncio.run_coroutine_threadsafe(outgoing.send(event), loop)

                threading.Thread(target=channel.announce_mail, args=(client, send), daemon=True).start()
            await server.run(incoming, outgoing, greeting)

    asyncio.run(run())


def _keep_sending_drafts(client: Client) -> None:
    """Send each kept message soon after its approval, whether or not the model calls a tool. With none, ask nothing."""
    while True:
        client.send_approved_drafts()
        time.sleep(DRAFT_POLL_SECONDS)


async def _in_thread(job: Callable[[], T]) -> T:
    """Run a job in a thread. A cancelled call ends at once, so a cancelled wait for mail never moves the cursor."""
    return await to_thread.run_sync(job, abandon_on_cancel=True)
