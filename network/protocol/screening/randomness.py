"""Telling what a generator made from what a person wrote."""

import re

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_SAYABLE = re.compile(r"(?=.{3,16}\Z)[^aeiouy0-9]{0,3}+(?:[aeiouy]{1,3}+[^aeiouy0-9]{0,4}+)++", re.IGNORECASE)
_FILLER = re.compile(
    r"""x{4,} | 0{8,} | [*•.\#_]{3,} | …
      | your | here(?![a-z]) | placeholder | redacted | change[_-]?(?:me|this|it) | replace | insert[_-] | todo""",
    re.VERBOSE | re.IGNORECASE,
)


def word_share(value: str) -> float:
    """How much of the value's letters and digits reads as words, with camelCase and snake_case taken apart."""
    pieces = _PIECE.findall(value)
    return sum(len(piece) for piece in pieces if _SAYABLE.fullmatch(piece)) / max(1, sum(map(len, pieces)))


def looks_random(value: str) -> bool:
    """A generator changes between capitals, small letters and digits every other character or so. Names do not."""
    pieces = _PIECE.findall(value)
    if len(pieces) < 4 or len(set(value)) < min(len(value) // 3, 12):
        return False
    piece_length = sum(map(len, pieces)) / len(pieces)
    mixed_case = not (value.islower() or value.isupper())
    return piece_length < (3.3 if mixed_case else 4.5) and word_share(value) < 0.55


def is_filler(value: str) -> bool:
    """Whether the value only stands where a secret would go: xxxx, your-key-here, change-me."""
    rest, fillers = _FILLER.subn(" ", value)
    return fillers > 0 and (sum(map(str.isalnum, rest)) < 10 or word_share(rest) > 0.7)
