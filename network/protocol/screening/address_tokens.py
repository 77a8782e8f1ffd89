"""Reducing text to one letter for each word, number or mark, so that a short pattern can describe an address.

n  a house number: "14b", "2-11-3"      S  a word for a street: "ul.", "Storgatan"
f  four digits                          K  one that has other meanings: "Hollow"
y  four digits that could be a year     k  the same, in lower case
z  five digits                          U  a word for a flat: "Apt"
P  what can only be a postcode          V  one that has other meanings: "Room"
H  a sign for a number: "No."           C  a country or a large city
L  a single letter or an ordinal        W  any other name
p  a particle: "de"                     O  an ordinary word with a capital
,  a comma, a dash or a new line        w  an uncommon word in lower case
x  what no address contains             T  a word that numbers things: "Chapter"
c  a country or city in lower case
"""

import re
from typing import NamedTuple

from . import street_words
from .deferred import deferred
from .lexicon import BRANDS, FUNCTION_WORDS, MONTHS, is_ordinary
from .postcodes import BRITISH, CANADIAN
from .scripts import LETTER
from .traced import Span

_TOKEN = deferred(
    rf"""  (?P<P> (?: (?<!uite[ ]|Unit[ ]|Flat[ ]|Apt\.[ ]) \d{{3}}[ ]\d\d(?=,?[ ][^\W\da-z]|[,.\n]|\Z)
                    | \d\d-\d{{3}} | \d{{4,5}}-\d{{3}} | (?:\d{{3}}|\d{{5}})-\d{{4}} | \d{{6,8}}
                    | [A-Z]{{1,2}}-?\d{{4,5}}(?:[A-Z]{{3}})? | [1-9]\d{{3}}[ ]?(?![AP]M|[KMGT]B)[A-Z]{{2}} | {BRITISH}
                    | {CANADIAN} | [AC-FHKNPRTV-Y]\d\d[ ]?(?=[A-Z]*\d)[A-Z\d]{{4}} ) (?![\w%/]|[.,:-]\d) )
         | (?P<L> \d{{1,3}} (?: st|nd|rd|th|[º°ªo] | \.(?=[ ](?:tv|th|mf|sal|etg|emelet)\b)[ ]\w+ ) (?!\w) )
         | (?P<n> [A-Z]?-?\d{{1,5}}+ [^\W\d_]? (?:[/-](?:\d{{1,5}}+[^\W\d_]?|[A-Z])){{0,3}}+ (?![\w%]|[.,:]\d)
         | [Ss]/[Nn]\b )
         | (?P<word> [Hh]\.[ ]?[Nn]o\b | [Nn][º°] | Tel[ ]Aviv | [\#№] | [^\W\d_]++ (?:['’-][^\W\d_]++)*+ )
           (?![\w@]) (?P<dot>\.:?|:)?
         | (?P<comma> (?: [ ]*+(?:,|\r?\n|(?<=[ ])[–/-](?=[ ])|-(?=\d{{6}}\b)) ){{1,2}} )
         | [$€£+]?\w++(?:[.,:/-]\d++)*+ | [^ ]"""
)
_BY_WORD = {
    **dict.fromkeys(street_words.PLACES, "C"),
    **dict.fromkeys(FUNCTION_WORDS, "x"),
    **dict.fromkeys(street_words.NUMBERED_THINGS | MONTHS | BRANDS, "T"),
    **dict.fromkeys(street_words.PARTICLES, "p"),
    **dict.fromkeys((f"{word}s" for word in street_words.POSSIBLE_STREETS if len(word) > 2), "K"),
    **dict.fromkeys(street_words.POSSIBLE_STREETS, "K"),
    **dict.fromkeys(street_words.STREETS, "S"),
    **dict.fromkeys(street_words.POSSIBLE_UNITS, "V"),
    **dict.fromkeys(street_words.UNITS, "U"),
    **dict.fromkeys(street_words.NUMBER_SIGNS, "H"),
}
_LONGEST_ABBREVIATIONS = {"S": 5, "U": 5, **dict.fromkeys("HKkV", 4), **dict.fromkeys("LWw", 3)}
_PART_OF_A_NAME = re.compile("T(?=p?[WK])|(?<=W)T(?=,)")  # "Mar del Plata", "Ashby Hall"
_ENGLISH_LOOKALIKE = re.compile(r"(?:bri|rene|ti|pur)gade|(?:au|aun|panta)ntie|(?:surro|sona|re)gata")


class Tokens(NamedTuple):
    """A stretch of text, as one letter and one span for each of its tokens."""

    letters: str
    spans: list[Span]


def tokens_of(text: str, start: int, end: int) -> Tokens:
    letters: list[str] = []
    spans: list[Span] = []
    for token in _TOKEN().finditer(text, start, end):
        letter = letter_for(token["word"]) if token["word"] else _letter_for_other(token)
        letters.append(letter)
        spans.append(token.span("word") if token["word"] else token.span())
        if token["dot"] and not _is_abbreviated(token, letter):
            letters.append("x")
            spans.append(token.span("dot"))
    return Tokens(_PART_OF_A_NAME.sub("O", "".join(letters)), spans)


def letter_for(word: str) -> str:
    """Return the letter that stands for a word."""
    lowered, is_small = word.replace("İ", "i").lower().replace(". ", ".").removeprefix("tel "), word.islower()
    if len(word) == 1 and word.isupper() and word != "I":
        return "L"
    if letter := _BY_WORD.get(lowered):
        if is_small:
            return {"K": "k", "C": "c"}.get(letter, letter)
        return "W" if letter == "p" or (letter == "x" and word in ("IN", "OR", "ON", "ME", "HI", "OK")) else letter
    if len(word) > 5 and lowered.endswith(street_words.STREET_ENDINGS) and not _ENGLISH_LOOKALIKE.fullmatch(lowered):
        return "S"
    if is_ordinary(lowered):
        return "x" if is_small else "O"
    if lowered.endswith(street_words.PLACE_ENDINGS):
        return "C"
    if is_small and not "ა" <= word[0] <= "ჿ":  # Georgian has no capitals
        return "w"
    return "x" if LETTER.match(word) else "W"


def _letter_for_other(token: re.Match[str]) -> str:
    if token["n"] and token["n"].isdecimal() and len(token["n"]) > 3:
        return "z" if len(token["n"]) == 5 else "y" if 1950 <= int(token["n"]) < 2050 else "f"
    return "," if token["comma"] else token.lastgroup or "x"


def _is_abbreviated(token: re.Match[str], letter: str) -> bool:
    """Return True if the dot or colon after a word belongs to it, and does not end a sentence."""
    if token["dot"] == ":":
        return letter in "HUV"
    return len(token["word"]) <= _LONGEST_ABBREVIATIONS.get(letter, 0)
