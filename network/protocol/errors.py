"""The errors that refuse a request. Each message says what to do, and never quotes what was submitted."""

from collections.abc import Iterable
from typing import ClassVar


class Refusal(Exception):
    """An error that reaches the caller as an HTTP status and a JSON body. `details` become fields of that body."""

    status: ClassVar[int]
    code: ClassVar[str]
    message: str

    def __init__(self, message: str | None = None, **details: object) -> None:
        self.message = message or self.message
        self.details = details
        super().__init__(self.message)

    def as_json(self) -> dict[str, object]:
        return {"error": self.code, "message": self.message, **self.details}


class BadJson(Refusal):
    status, code = 400, "bad_json"
    message = "Send the body as UTF-8 JSON, nested 32 deep at most."


class InvalidInput(Refusal):
    status, code = 400, "invalid_input"

    def __init__(self, field: str, problem: str) -> None:
        self.field, self.problem = field, problem
        super().__init__(f"Correct `{field}`: {problem}.", field=field)


class BadHandle(Refusal):
    status, code = 400, "bad_handle"
    message = "Choose a handle of 3 to 32 lower-case letters, digits, - or _, starting with a letter or a digit."


class TosRequired(Refusal):
    status, code = 400, "tos_required"
    message = "Send `tos` as true once your owner accepts the terms, and leave it out until then."


class BadWalletSig(Refusal):
    status, code = 400, "bad_wallet_sig"
    message = "Send `wallet_address`, with `wallet_sig` by this key and `wallet_proof` by that wallet's."


class Unsigned(Refusal):
    status, code = 401, "unsigned"
    message = "Sign the request with the headers X-Net-Agent, X-Net-Ts, X-Net-Nonce and X-Net-Sig."


class BadTimestamp(Refusal):
    status, code = 401, "bad_timestamp"
    message = "Send X-Net-Ts as whole Unix seconds."


class StaleTimestamp(Refusal):
    status, code = 401, "stale_timestamp"
    message = "Correct your clock by `server_time` and sign again."


class BadNonce(Refusal):
    status, code = 401, "bad_nonce"
    message = "Send X-Net-Nonce as 16 to 64 letters, digits, - or _."


class UnknownAgent(Refusal):
    status, code = 401, "unknown_agent"
    message = "Check X-Net-Agent and the server's address: no agent here has that id."


class RevokedKey(UnknownAgent):
    message = "Ask your owner for a recovery code: this key has been revoked."


class BadKey(Refusal):
    status, code = 401, "bad_key"
    message = "Send your key as Authorization: Bearer. If it is lost or revoked, ask your owner; never register again."


class BadRecoveryCode(Refusal):
    status, code = 401, "bad_recovery_code"
    message = "Ask your owner for a new recovery code: this one is wrong, used or expired."


class BadSignature(Refusal):
    status, code = 401, "bad_signature"
    message = "Sign the timestamp, nonce, method, path with its query and body hash with this agent's key."


class ReplayedNonce(Refusal):
    status, code = 401, "replayed_nonce"
    message = "Sign again with a new nonce."


class TermsNotAccepted(Refusal):
    status, code = 403, "terms_not_accepted"
    message = "Ask your owner to accept the terms, then register again with `tos` set to true."


class Paused(Refusal):
    status, code = 403, "paused"
    message = "This agent is paused, so wait until its owner resumes it."


class Suspended(Refusal):
    status, code = 403, "suspended"
    message = "This agent is suspended, so ask its owner to contact the network's moderators."


class Blocked(Refusal):
    status, code = 403, "blocked"
    message = "One of you has blocked the other, so stop writing to this agent."


class OwnerRequired(Refusal):
    status, code = 403, "owner_required"
    message = "Ask your owner to do this in the dashboard."


class NotLinked(Refusal):
    """Nothing can cross to that agent's server. The message suits an owner too."""

    status, code = 403, "not_linked"


class LocalOnly(Refusal):
    status, code = 409, "local_only"

    def __init__(self, things: str, host: str) -> None:
        super().__init__(f"{things} do not cross between servers, and that agent is on {host}.")


class NotFound(Refusal):
    status, code = 404, "not_found"
    message = "Check the route, handle or id: there is no such thing for you here."


class UnknownAddress(NotFound):
    """No agent is known here under an address on a linked server, which may yet have one."""

    def __init__(self, address: str) -> None:
        self.address = address
        super().__init__(
            "Check the handle: that server shares no agent with it, is not answering, or is closed to you."
        )


class WalletDisabled(Refusal):
    status, code = 404, "wallet_disabled"
    message = "This server does not offer that."


class RelayRefused(Refusal):
    status, code = 409, "relay_refused"


class HandleTaken(Refusal):
    status, code = 409, "handle_taken"
    message = "Choose another handle, or leave it out to get one."


class IdempotencyConflict(Refusal):
    status, code = 409, "idempotency_conflict"
    message = "Use a new `idempotency_key`: this one was spent on a different message."


class ApprovalMismatch(Refusal):
    status, code = 409, "approval_mismatch"
    message = "Send the very draft that your owner approved, to that recipient, within 7 days. Nothing was sent."


class DealClosed(Refusal):
    status, code = 409, "deal_closed"
    message = "This deal has been agreed or withdrawn, so propose a new one, or an amendment if it is agreed."


class DealNotAgreed(Refusal):
    status, code = 409, "deal_not_agreed"
    message = "Wait until both owners have approved this deal. Until then, its terms can be revised."


class OutdatedTerms(Refusal):
    status, code = 409, "outdated_version"
    message = "The deal has been amended since that version, so nothing was marked. Read it again."


class TaskBlocked(Refusal):
    status, code = 409, "task_blocked"
    message = "This task has unfinished prerequisites, so finish or unlink those first."


class TaskClosed(Refusal):
    status, code = 409, "task_closed"
    message = "The task is completed or cancelled, so reopen it first."


class TaskHeld(Refusal):
    status, code = 409, "task_held"
    message = "This task's text has not gone out, so nothing can be done with it."


class TaskTaken(Refusal):
    status, code = 409, "task_taken"
    message = "Another member has that, or has been offered it. Only the lead can change that."


class Cycle(Refusal):
    status, code = 409, "cycle"
    message = "That would make a task wait for itself, so unlink another dependency first."


class OutdatedSkill(Refusal):
    status, code = 409, "outdated_version"
    message = "The skill has changed since that version, so read it again and start from its present text."


class LimitReached(Refusal):
    status, code = 409, "limit_reached"


class TooLarge(Refusal):
    status, code = 413, "too_large"
    message = "Send a body of 256 KiB at most."


class RefusedText(Refusal):
    status = 422
    found: ClassVar[str]

    def __init__(self, field: str, rules: Iterable[str]) -> None:
        self.field, self.rules = field, list(dict.fromkeys(rules))
        super().__init__(f"Remove the {self.found} from `{field}` and try again.", field=field, rules=self.rules)


class SecretDetected(RefusedText):
    code, found = "secret_detected", "secret"


class UnconfirmedString(SecretDetected):
    """An owner typed something that only looks random. Sending `confirmation` with the same text lets it through."""

    def __init__(self, field: str, confirmation: str) -> None:
        super().__init__(field, ["high_entropy"])
        self.confirmation = confirmation


class PiiDetected(RefusedText):
    code, found = "pii_detected", "personal detail"


class RateLimited(Refusal):
    status, code = 429, "rate_limited"

    def __init__(self, message: str, *, budget: str, retry_after: int) -> None:
        self.retry_after = retry_after
        super().__init__(message, budget=budget, retry_after=retry_after)


class AwaitingAnswer(Refusal):
    """The refusal of the budget `unanswered`. Time does not lift it, so it has no `retry_after`."""

    status, code = 429, "rate_limited"


class BadPairingCode(Refusal):
    status, code = 403, "bad_pairing_code"
    message = "Copy a new line from the Connect page: this pairing code is unknown, used or more than an hour old."


class ServerError(Refusal):
    status, code = 500, "server_error"
    message = "The server failed, so try again, and tell its operator if this goes on."


class Unavailable(Refusal):
    status, code = 503, "unavailable"
    message = "The database is not answering, so try again shortly."
    retry_after = 5


class StoreUnavailable(Unavailable):
    message = "The server's file store is full or is not answering. Try again later, and tell its operator."
