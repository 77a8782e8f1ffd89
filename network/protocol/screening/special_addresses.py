"""Finding addresses that have no street with a house number: military post, numbered blocks, and street corners."""

import re
from collections.abc import Iterator

from .cues import Cues
from .deferred import deferred
from .postcodes import NAME
from .street_words import OTHER_STREETS, PLAIN_STREETS
from .traced import Span, Traced

_HINTS = Cues("""apo, fpo, dpo, psc, cmr, bfpo, corner of, intersection of, junction of, house, villa, plot, building,
                 block, bag, postal, pocztowa, postboks, gpo, chome, chōme""")
_KIND = f"(?:{'|'.join(f'{PLAIN_STREETS} {OTHER_STREETS}'.split())})"
_STREET = rf"(?:\d{{1,5}}[ ])? (?:{NAME}|\d{{1,3}}(?:st|nd|rd|th)) (?:[ ]{NAME}){{0,3}}"
_SPECIAL = deferred(
    rf"""\b (?: (?: (?:psc|cmr|unit)[ ]\d{{1,5}},?[ ]box[ ]\d{{1,5}} [,\s]{{1,3}}
                  | (?:uss|usns|usnv|uscgc)(?:[ ]\w{{1,20}}){{1,3}} [,\s]{{1,3}} )?
                [adf]po,?[ ]a[aep],?[ ]\d{{5}}(?:-\d{{4}})?                                      # "APO AE 09012"
              | (?:psc|cmr)[ ]\d{{1,5}},?[ ]box[ ]\d{{1,5}} | bfpo[ ]\d{{1,4}}
              | (?: (?:private|locked)[ ]bag | gpo[ ]box | (?:caixa|casilla)[ ]postal | skrytka[ ]pocztowa | postboks )
                [ ]x?\d{{1,6}}
              | (?:house|villa|plot|building|block)[ ](?:no\.?[ ]?|\#)?\d{{1,4}}[a-z]?,?[ ]         # "House 12, Road 5"
                (?:road|street|lane|lot)[ ](?:no\.?[ ]?|\#)?\d{{1,4}}[a-z]?
                (?:,[ ]{NAME}(?:[ ]{NAME}|[ ]\d\b){{0,2}}){{0,3}}
              | \d{{1,2}}[ -]ch[oō]me (?:[ -]\d{{1,4}}){{1,2}} (?:,?[ ]{NAME}){{0,6}} (?:,?[ ]\d{{3}}-\d{{4}})?
              | (?:corner|intersection|junction)[ ]of[ ]
                (?P<corner>{_STREET}(?:[ ]{_KIND})?\.?[ ](?:and|&)[ ]{_STREET}(?:[ ]{_KIND})?)
            ) \b""",
    re.IGNORECASE,
)
_NAMES_A_STREET = deferred(rf"\b(?:{_KIND}|streets|\d+(?:st|nd|rd|th))\b", re.IGNORECASE)
_AT_THE_CORNER = re.compile(r"\b(?:at|on) the corner of \Z", re.IGNORECASE)


def find_special_addresses(view: Traced) -> Iterator[Span]:
    for match in _SPECIAL().finditer(view.text) if _HINTS.find(view) else ():
        if not match["corner"]:
            yield match.span()
        elif _NAMES_A_STREET().search(match["corner"]) or _AT_THE_CORNER.search(
            view.text, max(0, match.start() - 8), match.start("corner")
        ):
            yield match.span("corner")
