"""Patterns for the part of an address after the street: flat, town and postcode. They need re.VERBOSE."""

import re
from collections.abc import Iterator

from .street_words import WESTERN_CITIES
from .traced import Span, Traced

CAPITAL = "(?-i:[A-ZÀ-ÖØ-Þ])"
WORD = r"[^\W\d_]{1,30}+(?:['’-][^\W\d_]{1,30}+){0,3}+"
NAME = rf"(?={CAPITAL}){WORD}"
TOWN = rf"{NAME}(?:\.?[ ]{NAME}){{0,2}}"
START = r"(?<![\w./$€£\#+-])"
END = r"(?![\w%+]|[.,:/-]\d)"

_STATE = """(?: A[LKZR]|C[AOT]|D[EC]|FL|GA|HI|I[DLNA]|K[SY]|LA|M[EDAINSOT]|N[EVHJMYCD]|O[HKR]|PA|RI|S[CD]|T[NX]|UT
              | V[TA]|W[AVIY] )"""
_ZIP = r"\d{5}(?:-\d{4})?"
BRITISH = r"[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]?[ ]?\d(?!GB|TB|ST|ND|RD|TH|XL)[ABD-HJLNP-UW-Z]{2}"  # "LS6 2QT"
CANADIAN = r"[ABCEGHJ-NPRSTVXY]\d[A-Z][ ]?\d[A-Z]\d"  # "K1A 0B1"
_CONTINENTAL = r"(?: (?:D-)?\d{5} | \d{4}[ ]?(?![KMGT]B)[A-Z]{2},? )"

_LARGE_CITY = "|".join(WESTERN_CITIES.split()).replace("_", "[ ]")

_BREAK = r"(?: \.?,[ ]{0,2}\n? | \.?[ ]{1,2} | [ ]-[ ] | [ ]?\r?\n )"
# "Apt 4b", "3rd floor"
_UNIT = r"""(?: (?: (?:apt|apartment|suite|ste|unit|flat|floor|piso|bureau)\.?[ ]\#? | \# ) (?:\d{1,4}[a-z]?|[a-z])\b
              | \d\d? (?:[º°ª]|o\b) (?:[ ]?[a-d]\b)? | \d\d?(?:st|nd|rd|th)[ ]floor )"""

AFTER_THE_STREET = re.compile(  # ", Apt 4, Springfield, IL 62704", ", 10115 Berlin"
    rf"""(?: {_BREAK} {_UNIT} )?
         (?: (?P<postcode>
                 (?:{_BREAK}{WORD}){{0,6}}? {_BREAK}
                 (?: (?:{_STATE}|{NAME}),?[ ]{{1,2}}{_ZIP} | {BRITISH} | {CANADIAN} )
               | (?: {_BREAK} | [ ](?:in|à|a|en|te)[ ] ) (?: {_CONTINENTAL}[ ](?:{TOWN}|{WORD}) | \d{{4}}[ ]{TOWN} )
             ) \b
           | ,?[ ] (?P<city>{_LARGE_CITY}) \b
           | ,[ ] (?!I\b) {TOWN} (?:,[ ](?-i:[A-Z]{{2}})\b)?
         )?
    """,
    re.VERBOSE | re.IGNORECASE,
)

_HINT = re.compile(r"[0-9](?:[0-9]{3}(?:[0-9]\b| ?[A-Z]{2}\b)|[A-Z]? ?[0-9][A-Z])")
# A full postcode with its town is an address, whatever the street is called.
_PLACE = re.compile(  # "Springfield, IL 62704", "Leeds LS6 2QT"
    rf"""(?=[\dA-ZÀ-Þ]) {START}
         (?: (?:\d{{1,5}}[ ])? (?:{NAME},?[ ]){{1,6}}
             (?: (?<=,[ ]) (?!ID|OK) {_STATE}[ ]{_ZIP} | (?=\w{{2,4}}+[ ]) (?:{BRITISH}|{CANADIAN}) )
           | {NAME} (?: [ ](?:(?:de[nmrs]?|van)[ ])? (?:\d\d?\.[ ])? {NAME} ){{0,3}} [ ]\d{{1,3}}[a-z]? (?:,[ ]|\n)
             {_CONTINENTAL}[ ]{TOWN}
         ) {END}
    """,
    re.VERBOSE,
)
_NAMED = re.compile(  # "postcode is LS6 2QT"
    rf"\b post(?:[ ]?|al[ ])code (?:[ ]is|:)? [ ] (?P<code>{BRITISH}|{CANADIAN}) \b", re.VERBOSE | re.IGNORECASE
)


def find_postcodes(view: Traced) -> Iterator[Span]:
    if _HINT.search(view.text):
        yield from (match.span() for match in _PLACE.finditer(view.text))
    if "post" in view.lowered:
        yield from (match.span("code") for match in _NAMED.finditer(view.text))
