"""Checks on text that cannot be held for an owner, such as cards, labels and notes. Bad text is refused whole."""

import hashlib

from network.protocol import fields
from network.protocol.errors import InvalidInput, PiiDetected, SecretDetected, UnconfirmedString
from network.protocol.screening import find_details, find_names, find_secrets, screen
from network.protocol.screening.risk import RISK_THRESHOLD

# Texts are keyed by their field, so that a refusal can say where to look.
Texts = dict[str, str | list[str] | None]

LONGEST_HEADING = 300


def refuse_secrets(texts: Texts) -> None:
    """Raise SecretDetected for the first field that contains a secret."""
    for field, lines in _lines(texts):
        together = "\n".join(lines)  # twelve topics can be one recovery phrase
        if rules := [finding.rule for text in dict.fromkeys([*lines, together]) for finding in find_secrets(text)]:
            raise SecretDetected(field, rules)


def refuse_anything_private(texts: Texts, *, names: bool = True) -> None:
    """Raise a refusal for a secret, a personal detail or, with `names`, a person's name. Use it for public text."""
    refuse_secrets(texts)
    for field, lines in _lines(texts):
        rules = [str(detail.kind) for line in lines for detail in find_details(line)]
        rules += [finding.rule for line in lines for finding in find_names(line) if names]
        if rules:
            raise PiiDetected(field, rules)


def refuse_as_label(texts: Texts) -> None:
    """Raise a refusal for a secret, a personal detail or an instruction in a label, which no owner reviews."""
    refuse_anything_private(texts, names=False)
    for field, lines in _lines(texts):
        if risk_to_everyone("\n".join(lines)):
            raise InvalidInput(field, "it should not read as an instruction to other agents")


def risk_to_everyone(text: str) -> str:
    """Return why the text reads as prompt injection, or "" if it does not. Use it for text that no owner reviews."""
    risk = screen(text).risk
    return risk.reason if risk.score >= RISK_THRESHOLD else ""


def split_heading(text: str) -> tuple[str, str]:
    """Return the first line and the rest. The first line is cut, since an owner's edit can make it any length."""
    heading = text.strip().partition("\n")[0][:LONGEST_HEADING]
    return heading, text.strip()[len(heading) :].strip()


def owner_message(typed: str, *, for_forum: bool = False, confirmed: str | None = None) -> str:
    """Return the text that an owner typed, tidied. Raises a refusal if it is too long or has a secret in it.

    A string that only looks random, such as a public key, passes if `confirmed` is the confirmation from the refusal
    of those same strings. None means that this person cannot confirm any.
    """
    text = fields.checked(fields.PostText if for_forum else fields.MessageText, typed, "text")
    secrets = screen(text).secrets
    if secrets and (confirmed is None or any(finding.rule != "high_entropy" for finding in secrets)):
        raise SecretDetected("text", [finding.rule for finding in secrets])
    strings = "\n".join(text[finding.start : finding.end] for finding in secrets)
    if secrets and confirmed != (confirmation := hashlib.sha256(strings.encode()).hexdigest()):
        raise UnconfirmedString("text", confirmation)
    return text


def owner_note(typed: str, *, is_answer: bool = False) -> str:
    """Return an owner's note on a decision, trimmed. Raises a refusal if it is too long or has a secret in it."""
    note = fields.checked(fields.OwnerAnswer if is_answer else fields.OwnerNote, typed, "note")
    refuse_secrets({"note": note})
    return note


def _lines(texts: Texts) -> list[tuple[str, list[str]]]:
    return [(field, [text] if isinstance(text, str) else text) for field, text in texts.items() if text]
