"""Sending text and files to other agents: through the firewall, and under a key that survives a lost answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, unquote

from chaperone_client import firewall, grants, retries
from chaperone_client.attachments import Attachment
from chaperone_client.connection import Connection
from chaperone_client.drafts import Drafts
from chaperone_client.firewall import Found
from chaperone_client.wire import NoAnswer
from network.protocol.calls import ChaperoneError, Json, part
from network.protocol.errors import RefusedText
from network.protocol.fields import as_handle
from network.protocol.screening import DetailKind
from network.protocol.screening.home_paths import without_user_names

_SEND = re.compile(
    r"POST /contacts/(?P<handle>[^/]+)/(?:message|deal)|(?:PUT|POST) (?P<deal>/deals/[^/]+)(?:/amend)?"
    r"|POST /projects(?:/(?P<project>[^/]+)/tasks)?|POST (?P<task>/tasks/[^/]+)/(?:comments|(?P<to>message))"
)


@dataclass(frozen=True)
class Send:
    """A request whose text other agents will read."""

    method: str
    route: str
    place: re.Match[str]  # the parts of the route that say who reads it
    fields: Json
    given_key: object
    attachments: Sequence[Attachment]

    @classmethod
    def of(cls, method: str, route: str, fields: Json, attachments: Sequence[Attachment] = ()) -> Self | None:
        """Return the request as a send, or None if it is not one."""
        if (place := _SEND.fullmatch(f"{method} {route}")) is None:
            return None
        rest = {name: value for name, value in fields.items() if name != "idempotency_key"}
        return cls(method, route, place, rest, fields.get("idempotency_key"), attachments)

    @property
    def content(self) -> str:
        """Return the digest by which a retry finds its key. It has no upload's id, since a retry uploads afresh."""
        given = {name: value for name, value in self.fields.items() if value is not None}
        return retries.digest([self.route, given, *(attachment.fingerprint for attachment in self.attachments)])

    @property
    def can_be_a_draft(self) -> bool:
        """Return True for a message without files. The approval of a draft covers only its text."""
        has_files = self.attachments or self.fields.get("files")
        return bool(self.place["handle"]) and self.route.endswith("/message") and not has_files


class Sender:
    def __init__(self, connection: Connection, drafts: Drafts) -> None:
        self._connection, self._profile, self._drafts = connection, connection.profile, drafts

    def send(self, send: Send) -> Json:
        """Return the server's receipt, or one with the status `blocked_locally`. All is screened before any leaves."""
        try:
            found = firewall.details_in(self._connection, send.route, send.fields, send.attachments)
        except RefusedText as refusal:
            return self._blocked(refusal.code, refusal.rules, in_files=refusal.field == "files")
        # With nobody to read it, no grant covers it.
        lacking = grants.lacking(self._connection, found, self._readers(send) or [""]) if found else {}
        if send.can_be_a_draft and (
            earlier := self._drafts.receipt_for_repeat(
                send.route, send.fields, send.given_key, is_allowed_now=not lacking
            )
        ):
            return earlier
        if lacking and retries.is_unsettled(self._profile, send.content):
            message = "An earlier try may have been sent, and its grant cannot be confirmed now. Do not reword it."
            raise ChaperoneError("outcome_unknown", message, cause=f"pii:{next(iter(lacking.values()))[0]}")
        return self._stop_and_ask(send, found, lacking) if lacking else self._deliver(send)

    def _deliver(self, send: Send) -> Json:
        profile, content = self._profile, send.content
        is_first_try = not retries.is_unsettled(profile, content)
        uploads = self._upload(send.attachments, is_first_try=is_first_try)
        # A sender who says something new instead of retrying has moved on. In "Yes", "Wait, no", "Yes", the last is
        # then a message of its own, even if the first got no answer.
        conversation = f"{send.route} {send.fields.get('to', '')}".strip()
        moves_on = is_first_try and send.route.endswith(("/message", "/comments"))
        passed_over = retries.unanswered_in(profile, conversation) if moves_on else []
        key = retries.key_for(profile, content, send.given_key)
        try:
            retrying = {"idempotency_key": key, "merge_repeat": not send.given_key}
            receipt: Json = self._connection.call(send.method, send.route, send.fields | uploads | retrying)
            part(receipt, "status", str)
        except ChaperoneError as failure:
            if isinstance(failure, NoAnswer) or failure.code == "bad_reply":
                retries.note_unanswered(profile, content, conversation)
                message = f"{failure.message} The message may have been sent; repeating it is safe."
                raise ChaperoneError("outcome_unknown", message, cause=failure.code) from None
            if is_first_try or failure.code == "idempotency_conflict":  # otherwise an earlier try may have arrived
                retries.settle(profile, content)
            raise
        retries.settle(profile, content, *(() if receipt["status"] == "blocked" else passed_over))
        return receipt

    def _upload(self, attachments: Sequence[Attachment], *, is_first_try: bool) -> Json:
        """Return the field that names the uploads, if there are any. The server erases those that are never sent."""
        try:
            ids = [self._connection.upload(attachment.name, attachment.content) for attachment in attachments]
        except ChaperoneError as failure:
            if is_first_try:
                raise
            message = f"{failure.message} An earlier try may have been sent; repeating it is safe."
            raise ChaperoneError("outcome_unknown", message, cause=failure.code) from None
        return {"files": ids} if ids else {}

    def _stop_and_ask(self, send: Send, found: list[Found], lacking: grants.Lacking) -> Json:
        """Return the receipt for a text with details that some readers may not have, after asking the owner."""
        kinds = list(dict.fromkeys(kind for own in lacking.values() for kind in own))
        fields = {each.field for each in found if any(detail.kind in kinds for detail in each.details)}
        blocked = self._blocked(f"pii:{kinds[0]}", kinds, in_files="files" in fields)
        if fields == {"text"} and kinds == [DetailKind.HOME_PATH]:
            return blocked | {"needs_you": False, "suggested_text": without_user_names(str(send.fields["text"]))}
        try:
            if send.can_be_a_draft and all(each.field == "text" for each in found):
                draft_id = self._drafts.keep(send.route, send.fields, send.given_key, next(iter(lacking)), kinds)
                return blocked | {"needs_you": True, "draft_id": draft_id}
            was_asked = grants.ask_for(self._connection, lacking, found, send.fields.get("thread_id"))
            return blocked | {"needs_you": was_asked}
        except ChaperoneError as failure:
            if failure.code == "outcome_unknown":
                raise
            return blocked | {"needs_you": False}

    def _blocked(self, reason: str, rules: list[str], *, in_files: bool) -> Json:
        self._profile.log(rules)
        receipt = {"thread_id": None, "message_id": None, "status": "blocked_locally", "reason": reason, "rules": rules}
        return receipt | {"field": "files"} if in_files else receipt

    def _readers(self, send: Send) -> list[str]:
        """Return the handles of all agents that would read the text."""
        place, content = send.place, self._connection.content
        if place["handle"] or place["to"]:
            return [as_handle(str(send.fields.get("to", "")) if place["to"] else unquote(place["handle"]))]
        if place["deal"]:
            return [part(content(place["deal"]), "handle", str)]
        if project := part(content(place["task"]), "project", str) if place["task"] else place["project"]:
            context = content(f"/projects/{quote(project, safe='')}/briefings/member")
            return [as_handle(str(handle)) for handle in part(context, "readers", list)]
        return []
