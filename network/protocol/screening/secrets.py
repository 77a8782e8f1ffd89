"""Finding secrets, by running every rule for them over every view of a text."""

import re
from collections.abc import Iterable, Iterator

from .assignments import find_assignments
from .cards import find_cards, find_social_security_numbers
from .characters import clean_characters
from .connection_strings import find_connection_strings
from .details import DETAIL_RULES
from .disguises import undisguised_views
from .entropy import find_generated_strings
from .findings import Finding
from .logins import find_authorization_headers, find_logins_in_urls, find_passwords_in_commands
from .prose import find_stated_keys, find_stated_passwords
from .providers import SHAPES, find_private_key_blocks, find_provider_keys
from .scripts import spacings
from .stages import Stages, stages
from .traced import Traced
from .translated_passwords import find_translated_passwords
from .wallets import find_keypair_files, find_recovery_phrases, find_wallet_keys

SHORTEST_KNOWN = 6  # a variable set to "1" or "true" would otherwise block every message

_LONG_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{240,}+|(?:[A-Za-z0-9+/]{60,}+(?:\r?\n|\\n)){4,}+)")

_BY_SHAPE = (find_provider_keys, find_private_key_blocks, find_wallet_keys, find_keypair_files, find_logins_in_urls)
# These read the words nearby, which come closer when a link shrinks: "the password for example[.]com is ...".
_BY_CONTEXT = (
    find_recovery_phrases,
    find_cards,
    find_social_security_numbers,
    find_connection_strings,
    find_passwords_in_commands,
    find_authorization_headers,
    find_assignments,
    find_stated_passwords,
    find_translated_passwords,
    find_stated_keys,
    find_generated_strings,
)
# The most specific rules come first: where findings overlap, the first rule names the secret.
_LABELS = {
    "known_secret": "one of this agent's own secrets",
    **{shape.rule: shape.label for shape in SHAPES},
    "private_key_block": "a private key",
    "wallet_key": "a wallet's private key",
    "recovery_phrase": "a wallet's recovery phrase",
    "payment_card": "a payment card number",
    "us_ssn": "a US social security number",
    "connection_string": "a password in a connection string",
    "authorization_header": "a credential in an Authorization header",
    "secret_assignment": "a value given to a secret's name",
    "password": "a password",
    "hex_key": "a key in hexadecimal",
    "named_key": "a string that the text calls a key",
    "high_entropy": "a random-looking string",
}
_RANK = {rule: rank for rank, rule in enumerate(_LABELS)}
_OTHER_LABELS = {
    "own_name": "a person's name",
    "client_name": "a client's name",
    **{kind.value: rule.label for kind, rule in DETAIL_RULES.items()},
}


def find_secrets(text: str, known: Iterable[str] = ()) -> list[Finding]:
    """Return the secrets in the text, in order and without overlaps. `known` adds exact values to look for."""
    forms = stages(text)
    return secrets_in(forms, list(undisguised_views(forms.minimal())), known)


def find_keys(text: str) -> list[Finding]:
    """Return only providers' keys and private keys, as they stand in the text. It is many times quicker.

    Long runs of base64 are passed over, since megabytes of it always have something that begins as a key does.
    """
    outside_base64 = Traced(_LONG_BASE64.sub(lambda run: " " * len(run[0]), text))
    return [*find_provider_keys(outside_base64), *find_private_key_blocks(Traced(text))]


def describe(rule: str) -> str:
    """Return plain words for a rule or a kind of detail, such as "a GitHub token"."""
    return _LABELS.get(rule) or _OTHER_LABELS.get(rule, "a secret")


def secrets_in(forms: Stages, views: list[Traced], known: Iterable[str] = ()) -> list[Finding]:
    """Do the work of `find_secrets` for a caller that has the stages, and the undisguised `views` of `minimal()`."""
    cleaned = (clean_characters(Traced(value)) for value in known)
    values = {spaced.text.strip() for value in cleaned for spaced in spacings(value)}
    found = [(view, finding) for view in views for find in _BY_SHAPE for finding in find(view)]
    stripped = [] if forms.stripped in forms.minimal() else spacings(forms.stripped)
    for view in (*views, *stripped):
        found += [(view, finding) for find in _BY_CONTEXT for finding in find(view)]
        found += [(view, finding) for finding in _find_known_values(view, values)]
    if forms.unmarked not in views:  # spacing cuts up a password in a URL, if it mixes scripts
        found += [(forms.unmarked, finding) for finding in find_logins_in_urls(forms.unmarked)]
    return _merge_overlaps(Finding(finding.rule, *view.origin(finding.start, finding.end)) for view, finding in found)


def _find_known_values(view: Traced, values: set[str]) -> Iterator[Finding]:
    for value in values:
        # Hex keys are written in either case, and with or without their 0x.
        needle = Traced(value).lowered.removeprefix("0x")
        if len(needle) >= SHORTEST_KNOWN and (start := view.lowered.find(needle)) >= 0:
            yield Finding("known_secret", start, start + len(needle))


def _merge_overlaps(findings: Iterable[Finding]) -> list[Finding]:
    merged: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: finding.start):
        if merged and finding.start < merged[-1].end:
            earlier = merged.pop()
            rule = min(earlier.rule, finding.rule, key=_RANK.__getitem__)
            finding = Finding(rule, earlier.start, max(earlier.end, finding.end))
        merged.append(finding)
    return merged
