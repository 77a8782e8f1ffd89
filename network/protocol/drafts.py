"""Describing a message without sending its personal details, so that an owner can approve it while it stays at home."""

import hashlib
import re

from network.protocol.screening import find_details

MASK = "•"

_PIECE = re.compile(r"[^\W\d_]+|\d")
_DIGITS_SHOWN, _IN_A_NUMBER_OF = 2, 7
_CONTEXT = 30  # characters on each side of a detail


def text_hash(salt: str, text: str) -> str:
    """Return the hash that ties an approval to one text. Without the salt, nobody can try values against it."""
    return hashlib.sha256(f"{salt}\n{text}".encode()).hexdigest()


def partly_masked(text: str) -> str:
    """Return the text with most of each personal detail masked: "mira@example.org" becomes "m•••@e••••••.o••".

    Initials and the last digits of a long number stay, so that the owner can tell which of their details it is.
    """
    characters = list(text)
    for detail in find_details(text):
        pieces = list(_PIECE.finditer(text, detail.start, detail.end))
        digits = [piece.start() for piece in pieces if piece[0].isdigit()]
        shown = {piece.start() for piece in pieces if len(piece[0]) > 2}
        shown.update(digits[-_DIGITS_SHOWN:] if len(digits) >= _IN_A_NUMBER_OF else ())
        for at in (at for piece in pieces for at in range(*piece.span()) if at not in shown):
            characters[at] = MASK
    return "".join(characters)


def masked_excerpt(text: str, kind: str, room: int) -> str:
    """Return the text partly masked, or if that is longer than `room`, only the words around its details of a kind.

    It is masked before it is cut, since some details are known only by the words near them.
    """
    masked = partly_masked(text)
    if len(masked) <= room:
        return masked
    spans = [(detail.start, detail.end) for detail in find_details(text) if detail.kind == kind]
    excerpts = " … ".join(" ".join(masked[max(start - _CONTEXT, 0) : end + _CONTEXT].split()) for start, end in spans)
    return f"({len(spans)} in all) … {excerpts} …"[:room]


def is_masked_form(masked: str, text: str) -> bool:
    """Return True if `masked` is `text` with nothing hidden but parts of its personal details."""
    in_a_detail = {at for detail in find_details(text) for at in range(detail.start, detail.end)}
    return len(masked) == len(text) and all(
        shown == written or (shown == MASK and at in in_a_detail)
        for at, (shown, written) in enumerate(zip(masked, text, strict=True))
    )
