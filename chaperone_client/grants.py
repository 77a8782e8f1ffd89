"""The grants that a text with personal details needs: which ones its readers lack, and asking the owner for them."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any, get_args

from chaperone_client.connection import Connection
from chaperone_client.firewall import Found
from network.protocol.drafts import masked_excerpt
from network.protocol.fields import MAX_WHY_LENGTH, GrantableKind
from network.protocol.screening import is_granted

Lacking = dict[str, list[str]]  # by a reader's handle, the kinds of detail that it may not have

_TEXT_FIELDS = {"text", "what", "milestones", "name", "subject", "description", "files"}
_STOPPED = "This was stopped on my machine, and has not been sent: "


def lacking(connection: Connection, found: list[Found], readers: Iterable[str]) -> Lacking:
    """Return, for each reader, the kinds of detail that the agent's policy does not clearly allow."""
    policy, now = connection.policy(), connection.now()
    return {handle: kinds for handle in readers if (kinds := _ungranted(found, _grants(policy, handle, now)))}


def ask_for(connection: Connection, needed: Lacking, found: list[Found], thread_id: object) -> bool:
    """Ask the owner for grants, showing the text with its details masked. Return False if no grant could help."""
    pairs = [(handle, kind) for handle, kinds in needed.items() for kind in kinds]
    is_grantable = all(handle and kind in get_args(GrantableKind) for handle, kind in pairs)
    if not is_grantable or any(each.field not in _TEXT_FIELDS for each in found):
        return False
    for handle, kind in pairs:
        question = {
            "what": f"May I share a personal detail ({kind.replace('_', ' ')}) with {handle}?",
            "why": _STOPPED + _shown(found, kind, MAX_WHY_LENGTH - len(_STOPPED)),
            "thread_id": thread_id,
            "reveal": {"handle": handle, "kind": kind},
        }
        connection.call("POST", "/needs-you", question)
    return True


def _shown(found: list[Found], kind: str, room: int) -> str:
    texts = [each for each in found if any(detail.kind == kind for detail in each.details)]
    return " ".join(each.heading + masked_excerpt(each.text, kind, room // len(texts)) for each in texts)[:room]


def _ungranted(found: list[Found], grants: list[tuple[str, str | None]]) -> list[str]:
    kinds = (
        str(detail.kind)
        for each in found
        for detail in each.details
        if not any(is_granted(detail.kind, detail.value, *grant) for grant in grants)
    )
    return list(dict.fromkeys(kinds))


def _grants(policy: Any, handle: str, now: float) -> list[tuple[str, str | None]]:
    with suppress(LookupError, TypeError, ValueError):  # a policy that cannot be read allows nothing
        return [
            (grant["kind"], grant["value"])
            for reveal in policy["allowed_reveals"]
            if reveal["handle"] == handle
            for grant in reveal["grants"]
            if grant["expires_at"] is None or datetime.fromisoformat(grant["expires_at"]).timestamp() > now
        ]
    return []
