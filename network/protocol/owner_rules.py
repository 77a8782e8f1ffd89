"""The fields of an owner's rules, read as people type them."""

import re

from network.protocol import fields
from network.protocol.errors import InvalidInput
from network.protocol.extract.figures import only_number_in
from network.protocol.extract.quotes import currencies_in
from network.protocol.screening import folded
from network.protocol.screening.private_terms import letters_of
from network.protocol.screening.scripts import LETTER, spaced_text

MAX_TERMS = 200
MAX_TERM_LENGTH = 100
MAX_LIMIT = 10**12

_BULLET = re.compile(r"^(?:[-*•·]|\d{1,3}[.)])\s+")
_SEPARATOR = re.compile(r"[\n,;\t，、；]")
_NOT_AN_AMOUNT = re.compile(r"[-−]\W*\d|%|\de\d|(?<![\d\w])[.,]\d")
_COMPANY_FORM = re.compile(r"(?:inc|ltd|llc|llp|plc|co|corp|gmbh|jr|sr|s\.?a)\.?", re.IGNORECASE)


def read_terms(typed: str) -> list[str]:
    """Return the terms of a list with one on each line, or with commas between them. Repeats are left out."""
    by_letters: dict[str, str] = {}
    for piece in _SEPARATOR.split(fields.tidy(typed)):
        term = _BULLET.sub("", " ".join(folded(piece).split())).strip('"“”„«»')
        if not term or _COMPANY_FORM.fullmatch(term):  # what is left of "Acme, Inc."
            continue
        if len(term) > MAX_TERM_LENGTH:
            raise InvalidInput(
                "never_say", f"it should have terms of {MAX_TERM_LENGTH} characters at most, unlike “{term[:30]}…”"
            )
        if len(letters := letters_of(term)) < 2 and not LETTER.match(letters):
            raise InvalidInput("never_say", f"it should have terms of two letters or digits at least, unlike “{term}”")
        by_letters.setdefault(letters, term)
        if len(by_letters) > MAX_TERMS:
            raise InvalidInput("never_say", f"it should have {MAX_TERMS} terms at most")
    return list(by_letters.values())


def read_currency(typed: str) -> str:
    """Return the code of a currency that was typed as a code, a sign or a word, or "" if nothing was typed."""
    typed = folded(typed).strip()
    meant = sorted(currencies_in(typed.lower()))
    if len(meant) > 1:
        choices = f"{', '.join(meant[:-1])} or {meant[-1]}"
        raise InvalidInput("currency", f"it should be a code, since “{typed[:20]}” could be {choices}")
    if typed and not meant and not re.fullmatch("[A-Za-z]{3,5}", typed):
        raise InvalidInput("currency", "it should be a currency's code, such as USD or EUR")
    return meant[0] if meant else typed.upper()


def read_amount(typed: str, field: str) -> str:
    """Return an amount that was typed in any country's style as a plain decimal number, or "" if nothing was typed."""
    if not (written := spaced_text(folded(typed)).lower().strip()):
        return ""
    amount = None if len(written) > MAX_TERM_LENGTH or _NOT_AN_AMOUNT.search(written) else only_number_in(written)
    if amount is None or amount >= MAX_LIMIT:
        raise InvalidInput(field, "it should be one amount, such as 1200 or 85.50")
    return f"{amount:.0f}" if amount == int(amount) else f"{amount:f}"
