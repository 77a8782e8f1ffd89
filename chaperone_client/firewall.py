"""Finds what must not leave this machine, by running the server's own scanner before anything is sent."""

import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from chaperone_client import environment
from chaperone_client.attachments import Attachment
from chaperone_client.connection import Connection
from chaperone_client.known_secrets import KnownSecrets
from chaperone_client.profile import Profile
from network.protocol import files, texts
from network.protocol.agent_addresses import without_agents
from network.protocol.calls import ChaperoneError
from network.protocol.drafts import partly_masked
from network.protocol.errors import PiiDetected, RefusedText, SecretDetected
from network.protocol.fields import ADDRESS, as_handle
from network.protocol.screening import Detail, find_details, find_secrets

_PUBLIC_ROUTES = ("/card", "/register")
_NAME_AN_AGENT = ("route", "handle", "reveal", "to_handle", "agent")  # fields
_SERVERS_ID = re.compile(r"[a-z]{3,4}_[0-9a-f]{24}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Found(NamedTuple):
    """One text of a request, and the personal details in it."""

    field: str
    text: str
    details: list[Detail]
    heading: str = ""  # says where the text is, if it is in a file


def details_in(
    connection: Connection, route: str, fields: Mapping[str, object], attachments: Sequence[Attachment] = ()
) -> list[Found]:
    """Return the personal details, or raise RefusedText. The claim code is checked last: it takes a request."""
    if attachments:
        fields = {**fields, "files": [attachment.name for attachment in attachments]}
    _refuse_known(_own_secrets(connection.profile), route, fields, attachments)
    found = _without_agents(connection, [*_in_fields(route, fields), *_in_files(attachments)])
    if route != "/register":
        connection.credentials()
    if connection.claim_code:
        _refuse_known(KnownSecrets(tokens=[connection.claim_code]), route, fields, attachments)
    return [each for each in found if each.details]


def refuse_anything_private(
    connection: Connection, route: str, fields: Mapping[str, object], attachments: Sequence[Attachment] = ()
) -> None:
    """Refuse a secret or a personal detail in a request that goes to no contact, which no grant can cover."""
    try:
        if found := details_in(connection, route, fields, attachments):
            field = found[0].field
            raise PiiDetected(field, [str(one.kind) for each in found if each.field == field for one in each.details])
    except RefusedText as refusal:
        connection.profile.log(refusal.rules)
        raise ChaperoneError(refusal.code, refusal.message, **refusal.details, status="blocked_locally") from None


def _without_agents(connection: Connection, found: list[Found]) -> list[Found]:
    """Leave out the addresses of agents on linked servers. The server is asked for its links only if there are any."""

    @cache
    def hosts() -> list[object]:
        listed = policy.get("hosts") if isinstance(policy := connection.policy(), dict) else None
        return listed if isinstance(listed, list) else []

    def linked(addresses: set[str]) -> set[str]:
        return {address for address in addresses if address.partition("@")[2] in hosts()}

    def details_of(each: Found) -> list[Detail]:
        if each.details and each.field in _NAME_AN_AGENT and ADDRESS.fullmatch(address := as_handle(each.text)):
            if not linked({address}):
                raise ChaperoneError("not_found", "Check the part of the handle after @: it is no linked server's.")
            return []
        return each.details if each.field == "files" else without_agents(each.text, each.details, linked)

    return [each._replace(details=details_of(each)) for each in found]


def _own_secrets(profile: Profile) -> KnownSecrets:
    """Collect the profile's keys and the environment's secrets. Nothing is cached: another session may add a key."""
    passwords = environment.secrets_in(os.environ)
    return KnownSecrets(passwords=passwords, keys=profile.keys_held(), key_digests=profile.wallet_key_digests())


def _refuse_known(
    secrets: KnownSecrets, route: str, fields: Mapping[str, object], attachments: Sequence[Attachment]
) -> None:
    """Refuse a known secret, even one split between fields. The inbox cursor is skipped: it can be any number."""
    written = {name: "\n".join(_values(value)) for name, value in fields.items() if name != "since"}
    written["route"] = unquote(route)
    if secrets.are_in("\n".join(written.values())):
        field = next((name for name, text in written.items() if secrets.are_in(text)), "arguments")
        raise SecretDetected(field, ["known_secret"])
    if any(secrets.are_in_file(attachment.content) for attachment in attachments):
        raise SecretDetected("files", ["known_secret"])


def _in_fields(route: str, fields: Mapping[str, object]) -> list[Found]:
    """Refuse a secret anywhere, and anything private in public text."""
    written: texts.Texts = {name: _strings(value) for name, value in fields.items()}
    written["route"] = _strings(unquote(route).split("/"))
    (texts.refuse_anything_private if route in _PUBLIC_ROUTES else texts.refuse_secrets)(written)
    return [Found(name, line, find_details(line)) for name, lines in written.items() for line in lines or ()]


def _in_files(attachments: Sequence[Attachment]) -> Iterator[Found]:
    """Screen as much of each file as the server will, and look for keys in the rest."""
    for attachment in attachments:
        content = io.BytesIO(attachment.content)
        text, is_whole = files.text_in(content)
        files.refuse_secrets("files", content, find_secrets(text or ""), is_whole=is_whole)
        if text:
            yield Found("files", text, find_details(text), f"In {partly_masked(attachment.name)}: ")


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
