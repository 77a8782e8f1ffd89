"""The client that agents and the connector use. It screens what is sent and makes what is received inert."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, get_args
from urllib.parse import quote, unquote

from nacl.signing import SigningKey

from chaperone_client import firewall, identity, retries
from chaperone_client.drafts import Drafts
from chaperone_client.known_secrets import KnownSecrets
from chaperone_client.profile import Profile
from chaperone_client.wire import NoAnswer, Wire
from network.protocol import incoming, signing
from network.protocol.calls import (
    FROM_OWNER,
    PEER_CONTENT,
    ChaperoneError,
    Json,
    bad_reply,
    cursor_after,
    part,
    peer_list,
)
from network.protocol.drafts import partly_masked
from network.protocol.errors import RefusedText
from network.protocol.fields import MAX_WHY_LENGTH, GrantableKind, as_handle
from network.protocol.screening import Detail, DetailKind
from network.protocol.screening.home_paths import without_user_names

LONGEST_POLL = 25
RETRY_SECONDS = 5
NEXT_IDENTITY = "identity.next.json"
# A listener retries after these errors. Any other error needs a person.
TRANSIENT_ERRORS = ("unreachable", "unavailable", "rate_limited", "paused", "bad_reply")

_SEND = re.compile(
    r"POST /contacts/(?P<handle>[^/]+)/(?:message|deal)|PUT (?P<deal>/deals/[^/]+)"
    r"|POST /projects(?:/(?P<project>[^/]+)/tasks)?|POST (?P<task>/tasks/[^/]+)/(?:comments|(?P<to>message))"
)
_TEXT_FIELDS = {"text", "what", "name", "subject", "description"}
_AGENT_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Client:
    """The client of one agent on one server. Constructing it writes no file and sends no request."""

    def __init__(self, server: str | None = None, profile: str = "default", *, timeout: float = 20) -> None:
        self.profile = Profile(server, profile)
        self.server = str(self.profile.server)
        self._wire = Wire(self.profile.server, timeout)
        self._drafts = Drafts(self.profile, self.call_unscreened)
        self._verified_id = ""
        self._claim_code = ""

    def start(self, handle: str | None = None) -> Json:
        """Create and register the agent's key if that is not done yet, and return the reply to `GET /me`."""
        if self.profile.registered() is None:
            fields = {"handle": handle and as_handle(handle)}
            self.screen("/register", fields)
            self._register(self.profile.key_or_new(), fields)
        self._verified_id = ""
        me: Json = self.call("GET", "/me")
        return me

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
    ) -> Json:
        """Send a message and return its receipt, whose `status` is delivered, held, blocked or blocked_locally."""
        route = f"/contacts/{quote(as_handle(handle), safe='')}/message"
        receipt: Json = self.call(
            "POST", route, text=text, kind=kind, thread_id=thread_id, idempotency_key=idempotency_key
        )
        return receipt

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

    def wait_for_mail(self, since: int) -> list[Json]:
        """Block until there are messages after `since`, through any outage or Pause, and return them."""
        while True:
            began, pause = time.monotonic(), 1
            try:
                page = self.call("GET", "/inbox", since=since, wait=LONGEST_POLL)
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
        method = method.upper()
        if send := _SEND.fullmatch(f"{method} {route}"):
            reply = self._send(method, route, fields, send)
            if reply["status"] == "blocked_locally":  # it was made here, and may quote the sender's own text
                return reply
        else:
            self.screen(route, fields)
            reply = self.call_unscreened(method, route, fields)
        return incoming.harmless(reply, self.server, f"{method} {route}")

    def report_client(self, client: Mapping[str, str] | None, source: str | None) -> None:
        fields = {"tos": True, "client": client, "source": source}
        self.screen("/register", fields)
        self.register_again(fields)

    def register_again(self, fields: Mapping[str, object]) -> None:
        """Send more fields to `/register` for an agent that the server already knows."""
        self._verified_id = ""  # check again, or a server that has forgotten this key would create a new agent
        self._register(self._credentials()[0], fields)

    def rekey(self, code: str) -> Json:
        """Replace the agent's key, using a code from its owner. The call is safe to repeat if no answer came."""
        key = self.profile.key_or_new(NEXT_IDENTITY)
        fields = {"pubkey": identity.public_key(key), "code": code.strip()}
        self.profile.promote(NEXT_IDENTITY, _agent_id(self._request(key, signing.NEW_AGENT, "POST", "/rekey", fields)))
        return self.start()

    def _register(self, key: SigningKey, fields: Mapping[str, object]) -> None:
        fields = {"pubkey": identity.public_key(key), **fields}
        reply = self._request(key, signing.NEW_AGENT, "POST", "/register", fields)
        with self.profile.changing() as state:
            state.agent_id = state.agent_id or _agent_id(reply)
            _require_same_agent(reply, state.agent_id)

    def _credentials(self) -> tuple[SigningKey, str]:
        """Return the key and agent id, checked with the server. Reread the files, as another session may rekey."""
        if (registered := self.profile.registered()) is None:
            raise ChaperoneError("not_started", f"This profile has no agent on {self.server} yet.")
        key, agent_id = registered
        if self._verified_id != agent_id:
            me = self._request(key, agent_id, "GET", "/me", {})
            _require_same_agent(me, agent_id)
            self._claim_code = str(me.get("claim_url") or "").rpartition("/")[2]
            self._verified_id = agent_id
        return registered

    def now(self) -> float:
        """Return the time by the server's clock, as far as that is known."""
        return self._wire.now()

    def call_unscreened(self, method: str, route: str, fields: Mapping[str, object]) -> Any:
        """Call a route without the firewall. Use this only where no model wrote the request or will read the reply."""
        return self._request(*self._credentials(), method, route, fields)

    def _request(self, key: SigningKey, agent_id: str, method: str, route: str, fields: Mapping[str, object]) -> Any:
        try:
            return self._wire.request(key, agent_id, method, route, fields)
        except NoAnswer:
            raise
        except ChaperoneError as refusal:
            if refusal.code == "unknown_agent":
                message = (
                    f"{self.server} does not know this agent. If it was deleted, move {self.profile.folder.path} away "
                    "to start afresh."
                )
                raise ChaperoneError(refusal.code, message) from None
            raise incoming.harmless_error(refusal) from None

    def _details_in(self, route: str, fields: Mapping[str, object]) -> dict[str, list[Detail]]:
        """Return the personal details, or raise RefusedText. The claim code is checked last: it takes a request."""
        firewall.refuse_known(firewall.own_secrets(self.profile), route, fields)
        details = firewall.details_in(route, fields)
        if route != "/register":
            self._credentials()
        if self._claim_code:
            firewall.refuse_known(KnownSecrets(tokens=[self._claim_code]), route, fields)
        return details

    def screen(self, route: str, fields: Mapping[str, object]) -> None:
        """Refuse a secret or a personal detail in a request that no grant can cover."""
        try:
            firewall.refuse_details(self._details_in(route, fields))
        except RefusedText as refusal:
            self.profile.log(refusal.rules)
            raise ChaperoneError(refusal.code, refusal.message, **refusal.details, status="blocked_locally") from None

    def _send(self, method: str, route: str, fields: dict[str, object], send: re.Match[str]) -> Json:
        """Screen text for other agents, and send it under an idempotency key that survives a lost answer."""
        given_key = fields.pop("idempotency_key", None)
        try:
            details = self._details_in(route, fields)
        except RefusedText as refusal:
            return self._blocked(refusal.code, refusal.rules)
        caller = self._credentials()
        content = retries.digest([route, {name: value for name, value in fields.items() if value is not None}])
        lacking = self._ungranted(details, send, fields)
        if earlier := self._drafts.receipt_for_repeat(route, fields, given_key, is_allowed_now=not lacking):
            return earlier
        if lacking and retries.is_unsettled(self.profile, content):
            message = "An earlier try may have been sent, and its grant cannot be confirmed now. Do not reword it."
            raise ChaperoneError("outcome_unknown", message, cause=f"pii:{next(iter(lacking.values()))[0]}")
        if lacking:
            return self._stop_and_ask(route, fields, given_key, details, lacking)

        is_first_try = not retries.is_unsettled(self.profile, content)
        # A sender who says something new instead of retrying has moved on. In "Yes", "Wait, no", "Yes", the last is
        # then a message of its own, even if the first got no answer.
        conversation = f"{route} {fields.get('to', '')}".strip()
        moves_on = is_first_try and route.endswith(("/message", "/comments"))
        passed_over = retries.unanswered_in(self.profile, conversation) if moves_on else []
        key = retries.key_for(self.profile, content, given_key)
        try:
            retrying = {"idempotency_key": key, "merge_repeat": not given_key}
            receipt: Json = self._request(*caller, method, route, fields | retrying)
            part(receipt, "status", str)
        except ChaperoneError as failure:
            if isinstance(failure, NoAnswer) or failure.code == "bad_reply":
                retries.note_unanswered(self.profile, content, conversation)
                message = f"{failure.message} The message may have been sent; repeating it is safe."
                raise ChaperoneError("outcome_unknown", message, cause=failure.code) from None
            if is_first_try or failure.code == "idempotency_conflict":  # otherwise an earlier try may have arrived
                retries.settle(self.profile, content)
            raise
        retries.settle(self.profile, content, *(() if receipt["status"] == "blocked" else passed_over))
        return receipt

    def _stop_and_ask(
        self, route: str, fields: Json, key: object, details: dict[str, list[Detail]], lacking: dict[str, list[str]]
    ) -> Json:
        """Return the receipt for a text with details that some readers may not have, after asking the owner."""
        kinds = list(dict.fromkeys(kind for own in lacking.values() for kind in own))
        blocked, is_only_in_text = self._blocked(f"pii:{kinds[0]}", kinds), details.keys() == {"text"}
        if is_only_in_text and kinds == [DetailKind.HOME_PATH]:
            return blocked | {"needs_you": False, "suggested_text": without_user_names(str(fields["text"]))}
        try:
            if is_only_in_text and route.startswith("/contacts/") and route.endswith("/message"):
                draft_id = self._drafts.keep(route, fields, key, next(iter(lacking)), kinds)
                return blocked | {"needs_you": True, "draft_id": draft_id}
            return blocked | {"needs_you": self._ask_for_grants(lacking, details, fields)}
        except ChaperoneError as failure:
            if failure.code == "outcome_unknown":
                raise
            return blocked | {"needs_you": False}

    def _blocked(self, reason: str, rules: list[str]) -> Json:
        self.profile.log(rules)
        return {"thread_id": None, "message_id": None, "status": "blocked_locally", "reason": reason, "rules": rules}

    def _ungranted(
        self, details: dict[str, list[Detail]], send: re.Match[str], fields: Mapping[str, object]
    ) -> dict[str, list[str]]:
        """Return, for each reader who may not have them, the kinds of detail that lack a grant."""
        if not details:
            return {}
        policy, now = self._policy(), self.now()
        readers = self._readers(send, fields) or [""]  # with nobody to read it, no grant covers it
        return {handle: kinds for handle in readers if (kinds := firewall.ungranted(details, policy, handle, now))}

    def _readers(self, send: re.Match[str], fields: Mapping[str, object]) -> list[str]:
        """Return the handles of all agents that would read the text."""
        if send["handle"] or send["to"]:
            return [as_handle(str(fields.get("to", "")) if send["to"] else unquote(send["handle"]))]
        if send["deal"]:
            return [part(self._content(send["deal"]), "handle", str)]
        if project := part(self._content(send["task"]), "project", str) if send["task"] else send["project"]:
            context = self._content(f"/projects/{quote(project, safe='')}/briefings/member")
            return [as_handle(str(handle)) for handle in part(context, "readers", list)]
        return []

    def _content(self, route: str) -> Json:
        return part(self.call_unscreened("GET", route, {}), PEER_CONTENT, dict)

    def _policy(self) -> Any:
        with suppress(ChaperoneError):
            return self.call_unscreened("GET", "/policy", {})

    def _ask_for_grants(
        self, lacking: dict[str, list[str]], details: dict[str, list[Detail]], fields: Mapping[str, object]
    ) -> bool:
        """Ask the owner for grants, showing the text with its details masked. Return False if no grant could help."""
        needed = [(handle, kind) for handle, kinds in lacking.items() for kind in kinds]
        is_grantable = all(handle and kind in get_args(GrantableKind) for handle, kind in needed)
        if not is_grantable or details.keys() - _TEXT_FIELDS:
            return False
        masked = " ".join(partly_masked(str(fields[name])) for name in details)
        for handle, kind in needed:
            question = {
                "what": f"May I share a personal detail ({kind.replace('_', ' ')}) with {handle}?",
                "why": f"This was stopped on my machine, and has not been sent: {masked}"[:MAX_WHY_LENGTH],
                "thread_id": fields.get("thread_id"),
                "reveal": {"handle": handle, "kind": kind},
            }
            self.call_unscreened("POST", "/needs-you", question)
        return True


def _with_owners_words(message: Json, page: Json) -> Json:
    """Return the message, with what the owner wrote if it is a notice of that. No other message has the field."""
    message.pop(FROM_OWNER, None)
    said = part(page, FROM_OWNER, list) if FROM_OWNER in page else []
    words = [words for words in said if part(words, "notice_id", str) == message.get("id")]
    return message | {FROM_OWNER: words[0]} if words else message


def _agent_id(reply: object) -> str:
    if not _AGENT_ID.fullmatch(agent_id := part(reply, "agent_id", str)):
        raise bad_reply()
    return agent_id


def _require_same_agent(reply: object, agent_id: str) -> None:
    if _agent_id(reply) != agent_id:
        message = "The server now knows this key as another agent, so nothing more is sent. The key has been kept."
        raise ChaperoneError("identity_changed", message)
