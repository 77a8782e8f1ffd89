"""Decides what may leave this machine, by running the server's own scanner before anything is sent."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import unquote

from chaperone_client import environment
from chaperone_client.known_secrets import KnownSecrets
from chaperone_client.profile import Profile
from network.protocol import texts
from network.protocol.errors import PiiDetected, SecretDetected
from network.protocol.screening import Detail, find_details, is_granted

_PUBLIC_ROUTES = ("/card", "/register")
_SERVERS_ID = re.compile(r"[a-z]{3,4}_[0-9a-f]{24}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def own_secrets(profile: Profile) -> KnownSecrets:
    """Collect the profile's keys and the environment's secrets. Nothing is cached: another session may add a key."""
    passwords = environment.secrets_in(os.environ)
    return KnownSecrets(passwords=passwords, keys=profile.keys_held(), key_digests=profile.wallet_key_digests())


def refuse_known(secrets: KnownSecrets, route: str, fields: Mapping[str, object]) -> None:
    """Refuse a known secret, even one split between fields. The inbox cursor is skipped: it can be any number."""
    written = {name: "\n".join(_values(value)) for name, value in fields.items() if name != "since"}
    written["route"] = unquote(route)
    if secrets.are_in("\n".join(written.values())):
        field = next((name for name, text in written.items() if secrets.are_in(text)), "arguments")
        raise SecretDetected(field, ["known_secret"])


def details_in(route: str, fields: Mapping[str, object]) -> dict[str, list[Detail]]:
    """Return the personal details by field. Refuse a secret anywhere, and anything private in public text."""
    written: texts.Texts = {name: _strings(value) for name, value in fields.items()}
    written["route"] = _strings(unquote(route).split("/"))
    (texts.refuse_anything_private if route in _PUBLIC_ROUTES else texts.refuse_secrets)(written)
    found = {name: [detail for line in lines or () for detail in find_details(line)] for name, lines in written.items()}
    return {name: details for name, details in found.items() if details}


def refuse_details(details: dict[str, list[Detail]]) -> None:
    """Refuse any personal detail. This is for text that goes to no contact, which no grant can cover."""
    for field, found in details.items():
        raise PiiDetected(field, [str(detail.kind) for detail in found])


def ungranted(details: dict[str, list[Detail]], policy: Any, handle: str, now: float) -> list[str]:
    """Return the kinds of detail that the agent's policy does not clearly allow for that contact."""
    grants = _grants(policy, handle, now)
    kinds = (
        str(detail.kind)
        for found in details.values()
        for detail in found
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


def _strings(value: object) -> list[str]:
    return [leaf for leaf in _leaves(value) if isinstance(leaf, str) and not _SERVERS_ID.fullmatch(leaf)]


def _values(value: object) -> list[str]:
    return [str(leaf) for leaf in _leaves(value) if leaf is not None]


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(item)
    else:
        yield value
