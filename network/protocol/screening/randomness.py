"""Tests that tell a generated string from one that a person wrote."""

import re
from itertools import pairwise

# Each letter, and the letters that commonly follow it in English and in code. These are a third of all pairs.
_FOLLOWERS = """
    a:bcdgiklmnprstuvy b:aeijloru c:aehiklortu d:adeiorsu e:abcdefglmnpqrstvwxy f:aefiloru g:ehinorsu h:aeiot
    i:abcdefglmnoprstvxz j:aeos k:eis l:adeilostuy m:abeimops n:acdefginostuv o:abcdfgijklmnoprstuvw p:aeiloprstuy
    q:u r:acdegikmnorstuy s:acehilopstuy t:acehiloprstuy u:abcegilmnprst v:aei w:aehinos x:pt y:ps z:e
"""
_COMMON_PAIRS = frozenset((entry[0], follower) for entry in _FOLLOWERS.split() for follower in entry[2:])
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_FILLER = re.compile(  # "xxxx", "your-", "changeme"
    r"""  [xX]{4,} | 0{8,} | A{16,} | [*•.\#_]{3,} | … | [yY](?i:our)(?=[_-])
        | (?<![a-zA-Z]) (?i: your | here(?![a-z]) | placeholder | redacted | change[_-]?(?:me|this|it)
                           | replace | insert[_-] | generate[_-] | todo )""",
    re.VERBOSE,
)
_ONLY_WORDS = re.compile(r"(?:[a-z]{0,10}+[ _-])*+[a-z]{0,10}|(?:[A-Z]{0,10}+[ _-])*+[A-Z]{0,10}")


def word_share(value: str) -> float:
    """Return the share of the value's letters and digits that read as words, splitting camelCase and snake_case."""
    pieces = _PIECE.findall(value)
    return sum(map(len, filter(_is_word, pieces))) / max(1, sum(map(len, pieces)))


def looks_random(value: str) -> bool:
    """Return True if the value keeps changing between capitals, small letters and digits, and spells few words."""
    pieces = _PIECE.findall(value)
    return len(pieces) >= 3 and len(set(value)) >= min(len(value) // 3, 12) and word_share(value) < 0.45


def is_identifier(value: str) -> bool:
    """Return True if the value changes case as seldom as a name in code does: half as often as a random string."""
    return len(_PIECE.findall(value)) * 5 <= len(value)


def is_filler(value: str) -> bool:
    """Return True if the value only stands where a secret would go: xxxx, your-key-here, change-me."""
    rest, fillers = _FILLER.subn(" ", value)
    if not fillers:
        return False
    return sum(map(str.isalnum, rest)) < 10 or word_share(rest) > 0.7 or _ONLY_WORDS.fullmatch(rest) is not None


def _is_word(piece: str) -> bool:
    if len(piece) < 3 or piece.isdigit():
        return False
    rare_pairs = len(piece) - 1 - sum(map(_COMMON_PAIRS.__contains__, pairwise(piece.lower())))
    return rare_pairs <= len(piece) // 6
