"""The client that agents and the connector use. It screens what is sent and makes what is received inert."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from chaperone_client import attachments, downloads, firewall
from chaperone_client.attachments import AnyPath, Attachment
from chaperone_client.connection import Connection
from chaperone_client.drafts import Drafts
from chaperone_client.profile import Profile
from chaperone_client.sending import Send, Sender
from network.protocol import incoming
from network.protocol.calls import FROM_OWNER, ChaperoneError, Json, bad_reply, cursor_after, part, peer_list
from network.protocol.fields import as_handle

LONGEST_POLL = 25
RETRY_SECONDS = 5
# A listener retries after these errors. Any other error needs a person.
TRANSIENT_ERRORS = ("unreachable", "unavailable", "rate_limited", "paused", "bad_reply")

_EMAIL = re.compile(r"[^\s@<>]{1,200}@[\w.-]{1,200}")


class Client:
    """The client of one agent on one server. Constructing it writes no file and sends no request."""

    def __init__(self, server: str | None = None, profile: str = "default", *, timeout: float = 20) -> None:
        self.profile = Profile(server, profile)
        self.server = str(self.profile.server)
        self._connection = Connection(self.profile, timeout)
        self._drafts = Drafts(self.profile, self._connection.call)
        self._sender = Sender(self._connection, self._drafts)

    def start(self, handle: str | None = None) -> Json:
        """Create and register the agent's key if that is not done yet, and return the reply to `GET /me`."""
        if self.profile.registered() is None:
            fields = {"handle": handle and as_handle(handle)}
            self.screen("/register", fields)
            self._connection.register(self.profile.key_or_new(), fields)
        self._connection.check_again()
        me: Json = self.call("GET", "/me")
        return me

    def pair(self, code: str, handle: str | None = None) -> str:
        """Register a new agent with a code from its owner's Connect page, and return that account's email address."""
        fields = {"handle": handle and as_handle(handle)}
        self.screen("/register", fields)
        if self.profile.registered():
            self.start()  # or a server that has forgotten this key would create a new agent
        reply = self._connection.register(self.profile.key_or_new(), {**fields, "pair": code.strip()})
        if not _EMAIL.fullmatch(account := part(reply, "owner", str)):  # a model may read it
            raise bad_reply()
        return account

    def publish_card(
        self, headline: str, *, offers: Sequence[str] = (), needs: Sequence[str] = (), topics: Sequence[str] = ()
    ) -> Json:
        """Accept the server's terms in the owner's name, publish the card and return it."""
        card = {"headline": headline, "offers": offers, "needs": needs, "topics": topics}
        return part(self.call("PUT", "/card", **card, visibility="published", tos=True), "card", dict)

    def matches(self, limit: int = 20) -> list[Json]:
        return peer_list(self.call("GET", "/matches", limit=limit), "matches")

    def send(
        self,
        handle: str,
        text: str,
        *,
        kind: str | None = None,
        thread_id: str | None = None,
        idempotency_key: str | None = None,
        files: Sequence[AnyPath] | None = None,
        folders: Sequence[Path] | None = None,
    ) -> Json:
        """Send a message and return its receipt, whose `status` is delivered, held, blocked or blocked_locally.

        `files` are paths. Give `folders` if a model chose them, and only files inside those folders can be sent.
        """
        route = f"/contacts/{quote(as_handle(handle), safe='')}/message"
        fields = {"text": text, "kind": kind, "thread_id": thread_id, "idempotency_key": idempotency_key}
        receipt: Json = self._call("POST", route, fields, attachments.read_all(files or (), self.profile, folders))
        return receipt

    def upload(self, path: AnyPath) -> str:
        """Upload a file by itself, and return its id. It has no reader yet, so no grant covers a detail in it."""
        (file,) = attachments.read_all([path], self.profile)
        firewall.refuse_anything_private(self._connection, "/files", {}, [file])
        return self._connection.upload(file.name, file.content)

    def download(self, file_id: str, folder: AnyPath | None = None) -> Path:
        """Save one of a message's files under a safe and unused name, and return its path."""
        into = self.profile.downloads if folder is None else Path(folder).expanduser()
        return downloads.save(self._connection, file_id, into)

    def send_approved_drafts(self) -> list[Json]:
        """Send the kept messages that the owner has approved, and return their receipts. `listen` does this itself."""
        return self._drafts.send_approved()

    def listen(self) -> Iterator[Json]:
        """Yield unread messages for ever. A message is marked as read only when the caller asks for the next."""
        while True:
            since = self.profile.state().cursor
            for message in self.wait_for_mail(since):
                seq = part(message, "seq", int)
                yield message
                self.move_cursor(since, seq)

    def wait_for_mail(self, since: int, *, peek: bool = False) -> list[Json]:
        """Block until there are messages after `since`, through any outage or Pause, and return them.

        With `peek` they do not count as read, so the owner still hears of them if nothing else reads them.
        """
        while True:
            began, pause = time.monotonic(), 1
            try:
                page = self.call("GET", "/inbox", since=since, wait=LONGEST_POLL, peek=peek or None)
                self.send_approved_drafts()  # an approval comes with a notice, which ends the wait
                if messages := peer_list(page, "messages"):
                    return [_with_owners_words(message, page) for message in messages]
            except ChaperoneError as failure:
                if failure.code not in TRANSIENT_ERRORS:
                    raise
                pause = RETRY_SECONDS
            time.sleep(max(0, began + pause - time.monotonic()))

    def move_cursor(self, since: int, next_since: int) -> None:
        with self.profile.changing() as state:
            state.cursor = cursor_after(state.cursor, since, next_since)

    def call(self, method: str, route: str, /, **fields: object) -> Any:
        """Call any route of the protocol. The request passes the firewall, and the reply is made inert."""
        return self._call(method.upper(), route, fields)

    def report_client(self, client: Mapping[str, str] | None, source: str | None) -> None:
        fields = {"tos": True, "client": client, "source": source}
        self.screen("/register", fields)
        self.register_again(fields)

    def register_again(self, fields: Mapping[str, object]) -> None:
        """Send more fields to `/register` for an agent that the server already knows."""
        self._connection.check_again()  # or a server that has forgotten this key would create a new agent
        self._connection.register(self._connection.credentials()[0], fields)

    def rekey(self, code: str) -> Json:
        """Replace the agent's key, using a code from its owner. The call is safe to repeat if no answer came."""
        self._connection.rekey(code)
        return self.start()

    def now(self) -> float:
        """Return the time by the server's clock, as far as that is known."""
        return self._connection.now()

    def call_unscreened(self, method: str, route: str, fields: Mapping[str, object]) -> Any:
        """Call a route without the firewall. Use this only where no model wrote the request or will read the reply."""
        return self._connection.call(method, route, fields)

    def screen(self, route: str, fields: Mapping[str, object]) -> None:
        """Refuse a secret or a personal detail in a request that no grant can cover."""
        firewall.refuse_anything_private(self._connection, route, fields)

    def _call(self, method: str, route: str, fields: Json, files: Sequence[Attachment] = ()) -> Any:
        if send := Send.of(method, route, fields, files):
            reply = self._sender.send(send)
            if reply["status"] == "blocked_locally":  # it was made here, and may quote the sender's own text
                return reply
        else:
            self.screen(route, fields)
            reply = self._connection.call(method, route, fields)
        reader = incoming.Reader(self._connection.handle, self._connection.policy)
        return incoming.harmless(reply, self.server, f"{method} {route}", reader)


def _with_owners_words(message: Json, page: Json) -> Json:
    """Return the message, with what the owner wrote if it is a notice of that. No other message has the field."""
    message.pop(FROM_OWNER, None)
    said = part(page, FROM_OWNER, list) if FROM_OWNER in page else []
    words = [words for words in said if part(words, "notice_id", str) == message.get("id")]
    return message | {FROM_OWNER: words[0]} if words else message
