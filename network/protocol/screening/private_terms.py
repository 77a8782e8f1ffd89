"""Finding the terms that an owner has told their agent never to say, such as a surname, a client or a town."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from .characters import folded
from .disguises import undisguised_views
from .risk.folding import LOOK_ALIKES, SKELETON
from .scripts import LETTER, LETTERS
from .stages import stages
from .traced import Span, Traced

SPLIT_FROM = 7  # letters. A shorter term does not count when it is split: "Ina" is not in "in a".

_NOT_A_LETTER = re.compile(rf"[^\w@${LETTERS}]|_")
_POSSESSIVE = re.compile(r"['’ʼ]s?$", re.IGNORECASE)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_PLAIN = LOOK_ALIKES | {"đ": "d", "æ": "ae", "œ": "oe"}
_LEETSPEAK = "0134578@$"
_ASCII_SKELETON = bytes(SKELETON.get(byte, byte) for byte in range(256))
_ASCII_NOT_LETTERS = bytes(byte for byte in range(128) if _NOT_A_LETTER.match(chr(byte)))


class TermFound(NamedTuple):
    term: str  # as its owner wrote it
    start: int
    end: int


class _Spelling(NamedTuple):
    """One way to write a term, as its letters alone."""

    letters: str
    skeleton: str  # with the letters that leetspeak confuses made equal
    breaks: frozenset[int]  # where its words meet


def find_private_terms(text: str, terms: Iterable[str], views: Iterable[Traced] | None = None) -> list[TermFound]:
    """Return each place where the text has one of the terms as whole words. `views` are screening's, if at hand.

    Case, accents, punctuation, possessives, leetspeak and the disguises that `disguises.py` undoes make no difference.
    """
    if not (spellings := [(term, spelling) for term in terms for spelling in _spellings(term)]):
        return []
    found: set[TermFound] = set()
    for view in undisguised_views(stages(text).minimal()) if views is None else views:
        for plain in _foldings(view):
            skeleton = _skeleton_of(plain)
            for term, spelling in spellings:
                if spelling.skeleton in skeleton:
                    found.update(TermFound(term, *plain.origin(*at)) for at in _places(spelling, plain, skeleton))
    return sorted(found, key=lambda place: (place.start, place.end, place.term))


def letters_of(term: str) -> str:
    """Return what is compared of a term. Two terms with the same letters are one."""
    return _spellings(term)[0].letters if _spellings(term) else ""


@lru_cache(20_000)
def _spellings(term: str) -> tuple[_Spelling, ...]:
    whole = folded(term).strip().lstrip("@$")
    spellings = []
    for written in (whole, _POSSESSIVE.sub("", whole), whole.replace("&", " and "), whole.replace(" and ", " ")):
        for plain in _foldings(Traced(written)):
            words = _NOT_A_LETTER.sub(" ", plain.lowered).split()
            breaks = frozenset(len("".join(words[:count])) for count in range(1, len(words)))
            if letters := "".join(words):
                spellings.append(_Spelling(letters, letters.translate(SKELETON), breaks))
    return tuple(dict.fromkeys(spellings))


def _skeleton_of(view: Traced) -> str:
    if view.text.isascii():  # bytes translate many times faster than text
        return view.ascii.translate(_ASCII_SKELETON, _ASCII_NOT_LETTERS).decode()
    return _NOT_A_LETTER.sub("", view.lowered).translate(SKELETON)


def _foldings(view: Traced) -> list[Traced]:
    """Return the view without accents or look-alike letters, and also with "ü" as "ue" if it has such a letter."""
    if view.text.isascii():
        return [view]
    spelled_out = view.edit(
        (at, at + 1, _SPELLED_OUT.get(ord(one), view.text[at])) for at, one in enumerate(view.lowered)
    )
    return [
        each.edit((at, at + 1, _plain(one)) for at, one in enumerate(each.text) if not one.isascii())
        for each in dict.fromkeys((view, spelled_out))
    ]


@lru_cache(4096)
def _plain(character: str) -> str:
    if LETTER.match(character):  # in these scripts a mark makes another letter, and no accent
        return character
    parts = unicodedata.normalize("NFKD", character.casefold())
    plain = "".join(_PLAIN.get(part, part) for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))
    return plain.upper() if character.isupper() else plain


def _places(spelling: _Spelling, view: Traced, skeleton: str) -> Iterator[Span]:
    """Yield the spans of `view` that spell the term and are not part of a longer word."""
    text, start = view.lowered, -1
    positions = [at for at, character in enumerate(text) if not _NOT_A_LETTER.match(character)]
    while (start := skeleton.find(spelling.skeleton, start + 1)) >= 0:
        own = positions[start : start + len(spelling.letters)]
        first, end = own[0], own[-1] + 1
        is_whole = _is_boundary(view.text, first) and _is_boundary(view.text, end)
        if is_whole and _reads_as(spelling.letters, [text[at] for at in own]) and _is_unbroken(spelling, own, text):
            yield first, end


def _reads_as(letters: str, written: list[str]) -> bool:
    """Return True if `written` is the letters, perhaps with digits in place of some of them."""
    changed = [character for character, letter in zip(written, letters, strict=True) if character != letter]
    return all(character in _LEETSPEAK for character in changed) and 2 * len(changed) <= len(letters)


def _is_unbroken(spelling: _Spelling, positions: list[int], text: str) -> bool:
    """Return False if a short term is only made up of the words that happen to stand there."""
    gaps = {count: text[positions[count - 1] + 1 : positions[count]] for count in range(1, len(positions))}
    breaks = {count for count, gap in gaps.items() if gap and (gap != gap.strip() or "'" in gap)}
    is_spaced_out = len(breaks) == len(gaps) > 1
    is_unspaced_script = bool(LETTER.search(spelling.letters))
    return breaks <= spelling.breaks or is_spaced_out or is_unspaced_script or len(positions) >= SPLIT_FROM


def _is_boundary(text: str, at: int) -> bool:
    """Return True if a word can begin or end at this position, as it does within "kowalczyk92" or "MaraKowalczyk"."""
    if at in (0, len(text)):
        return True
    before, after = text[at - 1], text[at]
    if LETTER.match(before) or LETTER.match(after) or not (before.isalnum() and after.isalnum()):
        return True
    return before.isdigit() != after.isdigit() or (before.islower() and after.isupper())
