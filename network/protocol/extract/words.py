"""Pattern fragments and helpers that this package shares. All its patterns run on `lower(text)`."""

import re
import string
from collections.abc import Callable

from ..screening.scripts import with_spaces
from ..screening.traced import Span, Traced

FIGURE_START = re.compile(r"\d(?<!\d\d)(?<!\d[.,]\d)")
WE = r"(?:i|we)"
WE_ARE = r"(?:i'?m|i am|we're|we are)"
WE_WILL = rf"(?:{WE}'ll|{WE} will|{WE} shall|{WE_ARE} going to)"
WE_WOULD = rf"(?:{WE}'d|{WE} would)"
ADVERB = r"(?:(?:also|just|still|really|now|then|hereby|\w{3,10}ly) )?"


_PUNCTUATION = string.punctuation.replace("'", "") + "\n\t"
_TO_SPACES = bytes.maketrans(_PUNCTUATION.encode(), b" " * len(_PUNCTUATION))


def spaced(lowered: str) -> str:
    """Return the text with spaces for its punctuation, and one more in front.

    A pattern that starts with a space is tried once a word; one that starts with `\\b`, once a character.
    """
    return " " + lowered.encode(errors="replace").translate(_TO_SPACES).decode()


NEGATIONS = "not no never cannot unable neither nor nothing none unless except dont cant wont nope"
FOREIGN_NEGATIONS = "nicht kein keine keinen pas jamais nunca non niet geen não"
_NEGATIONS = frozenset(f"{NEGATIONS} {FOREIGN_NEGATIONS}".split())


def has_negation(lowered: str) -> bool:
    return "n't" in lowered or not _NEGATIONS.isdisjoint(spaced(lowered).split())


def lower(text: str) -> str:
    """Return the text in lower case with plain apostrophes, and with every character at the same position."""
    return text.lower() if text.isascii() else text.replace("İ", "I").replace("’", "'").lower()


def spans_in(text: str, find: Callable[[str], list[Span]]) -> list[Span]:
    """Run `find` on the text in lower case and with spaces between its words, and return spans of `text`."""
    view = with_spaces(Traced(text))
    return [view.origin(*span) for span in find(lower(view.text))]


def without_overlaps(spans: list[Span]) -> list[Span]:
    """Return the spans in order, with those that overlap joined."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
