"""Messages that stay on this machine until their owner has seen them, with the personal details masked, and agreed.

Each is a file in the profile, so it outlasts a restart. The server lets an approval be used once, so any session may
try to send it, and may try again.
"""

import json
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from chaperone_client import retries
from chaperone_client.files import damaged
from chaperone_client.profile import Profile
from chaperone_client.wire import NoAnswer
from network.protocol import drafts
from network.protocol.calls import ChaperoneError, Json, part
from network.protocol.fields import tidy

MAX_WAITING = 20

Call = Callable[[str, str, Mapping[str, object]], Any]


@dataclass(frozen=True)
class Draft:
    content: str  # a digest of its recipient and its words, by which a repeat finds it
    route: str
    fields: Json  # emptied once it is sent
    handle: str
    kinds: list[str]
    salt: str
    key: str  # its idempotency key
    id: str = ""  # the server's, once the owner has been asked
    receipt: Json | None = None
    sent_at: int = 0


class Drafts:
    def __init__(self, profile: Profile, call: Call) -> None:
        self._folder, self._call = profile.folder, call

    def keep(self, route: str, fields: Json, given_key: object, handle: str, kinds: list[str]) -> str:
        """Save a message, ask the owner about it, and return the id of the question. Asking twice asks once."""
        with self._folder.locked():
            draft = earlier = self._read(content := _content(route, fields))
            if draft is None:
                if len(self._waiting()) >= MAX_WAITING:
                    raise ChaperoneError("limit_reached", f"{MAX_WAITING} drafts wait for your owner already.")
                salt, fields = secrets.token_hex(16), fields | {"text": tidy(fields["text"])}
                key = retries.digest(given_key or salt)
                draft = self._write(Draft(content, route, fields, handle, kinds, salt, key))
        return (draft if draft.id else self._ask(draft, is_first_try=earlier is None)).id

    def receipt_for_repeat(self, route: str, fields: Json, given_key: object, *, is_allowed_now: bool) -> Json | None:
        """Return the receipt of the draft that this send repeats, sending it if it is approved, or else None.

        An agent may send a message again when it hears of the approval, and that must not be a second message.
        """
        if (draft := self._read(_content(route, fields))) is None:
            return None
        if draft.receipt is None and (draft := self._settle(draft, "DELETE" if is_allowed_now else "GET")) is None:
            return None
        if draft.receipt and not (given_key and draft.key == retries.digest(given_key)):
            self._forget(draft)  # the same words after this are a new message
        return draft.receipt

    def send_approved(self) -> list[Json]:
        """Send the drafts that have been approved, oldest first, and return their receipts. Failures stay."""
        receipts: list[Json] = []
        with suppress(ChaperoneError):
            waiting = self._waiting()
            still_open = self._call("GET", "/needs-you", {}) if waiting else []
            open_ids = {part(item, "id", str) for item in part({"items": still_open}, "items", list)}
            for draft in (draft for draft in waiting if draft.id not in open_ids):
                with suppress(ChaperoneError):
                    if (settled := self._settle(draft, "GET")) and settled.receipt:
                        receipts.append(settled.receipt)
        return receipts

    def _ask(self, draft: Draft, *, is_first_try: bool = False) -> Draft:
        """Show the owner the draft. If no answer comes it is kept, since the server may have the question."""
        text, place = draft.fields["text"], {name: draft.fields.get(name) for name in ("kind", "thread_id")}
        masked = {"masked_text": drafts.partly_masked(text), "hash": drafts.text_hash(draft.salt, text)}
        try:
            reply = self._call("POST", "/drafts", {"handle": draft.handle, "kinds": draft.kinds, **masked, **place})
            return self._write(replace(draft, id=part(reply, "id", str)))
        except ChaperoneError as failure:
            if isinstance(failure, NoAnswer) or failure.code == "bad_reply":
                message = f"{failure.message} Your owner may have been asked about the message; repeating it is safe."
                raise ChaperoneError("outcome_unknown", message, cause=failure.code) from None
            if is_first_try or failure.code in ("not_found", "blocked"):
                self._forget(draft)
            raise

    def _settle(self, draft: Draft, method: str) -> Draft | None:
        """Send the draft if it is approved, and return it. Forget it, and return None, if it never will be."""
        draft = draft if draft.id else self._ask(draft)
        try:
            status = part(self._call(method, f"/drafts/{draft.id}", {}), "status", str)
        except ChaperoneError as failure:
            if failure.code != "not_found":
                raise
            status = "withdrawn"
        if status == "waiting":
            return draft
        if status not in ("approved", "sent"):
            self._forget(draft)
            return None
        proof = {"approval": {"id": draft.id, "salt": draft.salt}, "idempotency_key": draft.key}
        receipt: Json = self._call("POST", draft.route, draft.fields | proof)
        part(receipt, "status", str)
        return self._write(replace(draft, fields={}, salt="", receipt=receipt, sent_at=int(time.time())))

    def _waiting(self) -> list[Draft]:
        """Return the unsent drafts, and delete the receipts that no retry can ask for any more."""
        kept = []
        for path in self._folder.path.glob("draft-*.json"):
            with suppress(ChaperoneError, OSError):  # another session has just removed it, or it is damaged
                if draft := self._read(path.stem.removeprefix("draft-")):
                    kept.append((path.stat().st_mtime_ns, draft))
        for _, draft in kept:
            if draft.receipt and draft.sent_at < time.time() - retries.REMEMBERED_SECONDS:
                self._forget(draft)
        return [draft for _, draft in sorted(kept, key=lambda each: each[0]) if draft.receipt is None]

    def _read(self, content: str) -> Draft | None:
        if (stored := self._folder.read(_file_name(content))) is None:
            return None
        try:
            return Draft(**json.loads(stored))
        except (TypeError, ValueError):
            raise damaged(self._folder.path / _file_name(content), "is not a draft") from None

    def _write(self, draft: Draft) -> Draft:
        self._folder.write(_file_name(draft.content), json.dumps(asdict(draft)).encode())
        return draft

    def _forget(self, draft: Draft) -> None:
        self._folder.remove(_file_name(draft.content))


def _content(route: str, fields: Json) -> str:
    """Return what makes two sends one draft. A model that sends it again may name a thread, or pad the text."""
    return retries.digest([route, tidy(str(fields.get("text"))).split()])


def _file_name(content: str) -> str:
    return f"draft-{content}.json"
