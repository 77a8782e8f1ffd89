"""One agent's signed requests to its server, under an identity that has been checked. Nothing here is screened."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import IO, Any, TypeVar

from nacl.signing import SigningKey

from chaperone_client import identity
from chaperone_client.profile import Profile
from chaperone_client.wire import NoAnswer, Wire
from network.protocol import incoming, signing
from network.protocol.calls import PEER_CONTENT, ChaperoneError, Json, bad_reply, part

T = TypeVar("T")

NEXT_IDENTITY = "identity.next.json"

_AGENT_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Connection:
    def __init__(self, profile: Profile, timeout: float) -> None:
        self.profile = profile
        self.handle = self.claim_code = ""  # known once the credentials have been checked
        self._wire = Wire(profile.server, timeout)
        self._verified_id = ""

    def now(self) -> float:
        return self._wire.now()

    def call(self, method: str, route: str, fields: Mapping[str, object]) -> Any:
        return self._ask(self._wire.request, *self.credentials(), method, route, fields)

    def content(self, route: str) -> Json:
        """Return the part of a route's reply that other agents wrote."""
        return part(self.call("GET", route, {}), PEER_CONTENT, dict)

    def policy(self) -> Any:
        """Return the owner's grants and trust as they are now, or None if they cannot be read."""
        with suppress(ChaperoneError):
            return self.call("GET", "/policy", {})

    def upload(self, name: str, content: bytes) -> str:
        try:
            return part(self._ask(self._wire.upload, *self.credentials(), name, content), "id", str)
        except NoAnswer as failure:
            store = " If that goes on, its file store may be full or down." if failure.code == "unavailable" else ""
            raise NoAnswer(failure.code, f"A file could not be uploaded. {failure.message}{store}") from None

    def download(self, file_id: str, into: IO[bytes]) -> str:
        """Write a file's bytes to `into`, and return the name that the server gives it."""
        return self._ask(self._wire.download, *self.credentials(), file_id, into)

    def credentials(self) -> tuple[SigningKey, str]:
        """Return the key and agent id, checked with the server. Reread the files, as another session may rekey."""
        if (registered := self.profile.registered()) is None:
            raise ChaperoneError("not_started", f"This profile has no agent on {self.profile.server} yet.")
        key, agent_id = registered
        if self._verified_id != agent_id:
            me = self._ask(self._wire.request, key, agent_id, "GET", "/me", {})
            _require_same_agent(me, agent_id)
            self.handle = str(me.get("handle") or "")
            self.claim_code = str(me.get("claim_url") or "").rpartition("/")[2]
            self._verified_id = agent_id
        return registered

    def check_again(self) -> None:
        """Have the next request check the credentials with the server first."""
        self._verified_id = ""

    def register(self, key: SigningKey, fields: Mapping[str, object]) -> Any:
        reply = self._as_new_agent(key, "/register", fields)
        with self.profile.changing() as state:
            state.agent_id = state.agent_id or _agent_id(reply)
            _require_same_agent(reply, state.agent_id)
        return reply

    def rekey(self, code: str) -> None:
        key = self.profile.key_or_new(NEXT_IDENTITY)
        self.profile.promote(NEXT_IDENTITY, _agent_id(self._as_new_agent(key, "/rekey", {"code": code.strip()})))

    def _as_new_agent(self, key: SigningKey, route: str, fields: Mapping[str, object]) -> Any:
        fields = {"pubkey": identity.public_key(key), **fields}
        return self._ask(self._wire.request, key, signing.NEW_AGENT, "POST", route, fields)

    def _ask(self, request: Callable[..., T], *arguments: object) -> T:
        """Make a request of the wire, and make the server's refusal safe for a model to read."""
        try:
            return request(*arguments)
        except NoAnswer:
            raise
        except ChaperoneError as refusal:
            if refusal.code == "unknown_agent":
                message = (
                    f"{self.profile.server} does not know this agent. If it was deleted, move "
                    f"{self.profile.folder.path} away to start afresh."
                )
                raise ChaperoneError(refusal.code, message) from None
            raise incoming.harmless_error(refusal) from None


def _agent_id(reply: object) -> str:
    if not _AGENT_ID.fullmatch(agent_id := part(reply, "agent_id", str)):
        raise bad_reply()
    return agent_id


def _require_same_agent(reply: object, agent_id: str) -> None:
    if _agent_id(reply) != agent_id:
        message = "The server now knows this key as another agent, so nothing more is sent. The key has been kept."
        raise ChaperoneError("identity_changed", message)
