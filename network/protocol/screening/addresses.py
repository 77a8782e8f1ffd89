"""Finding street addresses.

The forms here know the streets of North America and western Europe well enough to find one alone, even in lower case.
address_blocks.py finds those of any country by their structure.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from .address_blocks import find_address_blocks
from .asian_addresses import find_asian_addresses
from .context import before
from .postcodes import AFTER_THE_STREET, CAPITAL, END, NAME, START, TOWN, WORD, find_postcodes
from .special_addresses import find_special_addresses
from .street_words import OTHER_STREETS, PLAIN_STREETS, VAGUE_STREETS
from .traced import Span, Traced

# A house number before the street ("221B") and, next, one after it ("nº 42", "4a").
_NUMBER_FIRST = rf"(?=\d) {START} (?<!\d[,:]) (?!(?<=in[ ])(?:19|20)\d\d) \d{{1,5}}+ (?:[a-z]|[/-]\d{{1,5}}+)?"
_NUMBER_LAST = rf"""(?: n[º°or]?\.?[ ]? | n[uú]mero[ ] )? \d{{1,4}}+ (?: /?[a-z] | [/-]\d{{1,3}} | -?(?:hs|bis) )?
                    {END} (?![ ](?:[kmgt]b|[ap]m|min|minute[ns]?|hours?|days?|weeks?|times|km|uhr|euro?)\b)"""

# Words that stand between a number and "road" or "drive" in ordinary sentences.
_NOT_A_STREET_NAME = r"""(?!(?:
    a|an|the|of|on|in|at|to|for|from|by|with|and|or|is|are|was|as|my|our|your|this|that|down|up|off|across|per|more
  | other|minutes?|mins?|hours?|days?|weeks?|months?|years?|miles?|km|blocks?|way|lane|people|[ap]m|[kmgt]i?b|gigs?
  | bit|inch|hard|flash|usb|ssd|hdd|sata|disk|thumb|google|shared|external|test|different|wheel|network|star|page|player
  | step|click|factor )\b)"""
_NUMBERED_OR_SHORT = r"\d{1,3}(?:st|nd|rd|th) | (?:[nsew]|st|jr|dr)\."
_ENGLISH = rf"(?:[ ]{_NOT_A_STREET_NAME}(?:{_NUMBERED_OR_SHORT}|{WORD})){{1,4}}[ ]"
_PROPER_ENGLISH = rf"(?:[ ]{_NOT_A_STREET_NAME}(?:{_NUMBERED_OR_SHORT}|{NAME})){{1,4}}[ ](?={CAPITAL})"
_QUADRANT = r"(?: \.?[ ] (?:(?-i:[NS][EW]|[NSEW])|north|south|east|west) \b(?!['’]) )?"
_NO_NOUN_FOLLOWS = r"(?![ -](?-i:map|trip|[a-z]{3,}s)\b)"  # 3 senior road engineers

_PARTICLE = r"(?: (?:de|du|des|del|della|dei|degli|delle|di|da|la|le|les|las|los|el)[ ] | (?:[dl]|dell)['’] )"
_ROMANCE = rf"{_PARTICLE}{{0,3}} {WORD} (?:[ ]{_PARTICLE}{{0,2}}{WORD}){{0,3}}?"
_PROPER_ROMANCE = rf"{_PARTICLE}{{0,3}} (?:\d\d?[ ])? {NAME} (?:[ ]{_PARTICLE}{{0,2}}{NAME}){{0,3}}"

# Rules out German words that only end like a street: Arbeitsplatz, Umweg.
_ORDINARY_COMPOUND = r"""(?! (?: arbeits|park|speicher|sitz|stell|steh|studien|ausbildungs|praktikums|listen|start
                                | steck|spiel|camping|tabellen|lager|kita )? platz \b
                           | (?: l[öo]sungs|rechen|rück|hin|um|aus|fuß|rad|onder )? weg \b )"""

_CUE = re.compile(  # "I live at ", "ship it to "
    r"""\b (?: (?<!ip[ ])(?<!mac[ ])address | flat[ ]\w+ | (?:meet|visit|find)[ ](?:me|us)[ ]at
             | (?:live|lives|living|located|based|office[ ]is|we're|i'm|we[ ]are|i[ ]am) [ ] (?:at|on)
             | (?:ship|deliver|post|mail|send|come|moved?) (?:[ ]\w+){0,3} [ ]to
             | adresse | anschrift | wohne | habite | direcci[oó]n | vivo | indirizzo | abito | adres | woon
           ) \b [^.!?\d]{0,16} \Z""",
    re.VERBOSE | re.IGNORECASE,
)
# What makes the next number no house number: "Windows ", "chapter ".
_NUMBERED_THING = re.compile(r"\b(?:top|fortune|windows|chapter|step|sprint|series|phase|level|version) \Z", re.I)
# A number that is not part of a price, a time or a date: "221".
_HOUSE_NUMBER = re.compile(r"[0-9](?<![\w$€£+:/-].)(?<![0-9][.,].)[0-9]{0,5}+(?![0-9%]|[.,:][0-9]|[a-z][0-9]|-[0-9]+-)")
_ANOTHER_GROUP = re.compile(r" [0-9]++[ ,]")


@dataclass(frozen=True)
class _Form:
    """One way to write a street and its house number."""

    kinds: str  # words for a kind of street, separated by spaces
    template: str  # KIND stands for any of them
    certain: bool = True  # if not, a match needs a postcode or a large city after it, or a cue before it

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.kinds.split())

    @cached_property
    def number_first(self) -> bool:
        return self.template.startswith(_NUMBER_FIRST)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        kind = f"(?:{'|'.join(self.kinds.split())})"
        return re.compile(self.template.replace("KIND", kind), re.VERBOSE | re.IGNORECASE)


def _english(kinds: str, name: str, then: str = "", *, certain: bool = True) -> _Form:
    """Return the form of "221B Baker Street"."""
    return _Form(kinds, rf"{_NUMBER_FIRST} ,? {name} KIND \b {_QUADRANT} {then}", certain)


def _germanic(endings: str, *, certain: bool = True) -> _Form:
    """Return the form of "Lindenstraße 12", "Berliner Str. 4a" and "Prinsengracht 263"."""
    street = rf"(?: {NAME}[ ] | {_ORDINARY_COMPOUND} (?:[^\W\d_]|-){{2,40}}? ) KIND"
    return _Form(endings, rf"{START} {street} (?:\.[ ]?|[ ]) {_NUMBER_LAST}", certain)


def _french(kinds: str, name: str, *, certain: bool = True) -> _Form:
    """Return the form of "12 bis, rue de la Paix"."""
    return _Form(kinds, rf"{_NUMBER_FIRST} (?:[ ]?(?:bis|ter))? ,?[ ] KIND \.?[ ] (?:{name})", certain)


def _southern(kinds: str, name: str, *, certain: bool = True) -> _Form:
    """Return the form of "Calle de Alcalá 42" and "Piazza Navona, 10"."""
    return _Form(kinds, rf"{START} KIND \.?[ ] {name} ,?[ ] {_NUMBER_LAST}", certain)


FORMS = (
    _english(PLAIN_STREETS, _ENGLISH, _NO_NOUN_FOLLOWS),
    _english(f"{PLAIN_STREETS} {OTHER_STREETS}", _PROPER_ENGLISH),
    _english("broadway kingsway", "[ ]"),
    _english("crescent avenue green close grove drive parade square", "[ ](?-i:The)[ ]", r"(?=[,.]|\Z)"),
    _Form("avenue", rf"{_NUMBER_FIRST} [ ] (?-i:Avenue) [ ]of[ ](?:the[ ])? {NAME}"),
    _english(f"{PLAIN_STREETS} {OTHER_STREETS} {VAGUE_STREETS}", _ENGLISH, certain=False),
    _germanic("straße strasse allee gasse platz weg damm ufer chaussee"),
    _germanic("straat laan gracht plein kade dijk singel dreef steeg burgwal"),
    _germanic("ring markt hof graben wall berg park str", certain=False),
    _Form("str", rf"{START} (?:{NAME}[ ]|[\w-]{{2,40}}?) str\.[ ]? {_NUMBER_LAST}"),
    _Form("am an unter auf im zum", rf"\b KIND (?:[ ]de[nmr])? [ ]{TOWN}[ ] {_NUMBER_LAST}", certain=False),
    _french("rue impasse quai allée chemin boulevard avenue bd boul", rf"{_PROPER_ROMANCE} | {_PARTICLE}+{WORD}"),
    _french("rue boulevard impasse quai allée", WORD),
    _french("place cours av", rf"(?!(?:order|bid|the|holder)s?\b) (?!(?<=cours[ ])de[ ](?!la)) {_PROPER_ROMANCE}"),
    _french("route square passage", rf"(?={_PARTICLE}) {_PROPER_ROMANCE}"),
    _french("rue place route cours avenue boulevard av bd", rf"{_ROMANCE} (?=,?[ ]\d{{5}}|[,.]|\Z)", certain=False),
    _southern("calle avenida avda paseo carrer passeig avinguda rambla viale piazza piazzale vicolo rua", _ROMANCE),
    _southern("plaza plaça camino carretera ronda glorieta corso largo strada lungomare av rue", _PROPER_ROMANCE),
    _southern("via plaza corso camino", _ROMANCE, certain=False),
    _Form("via vía", rf"{START} (?: (?-i:Via)[ ]{_PROPER_ROMANCE} | gran[ ]KIND ) ,?[ ] {_NUMBER_LAST}"),
    _Form("c", rf"{START} c/[ ]? (?=[a-zà-ÿ]{{2}})(?!java|python|cpp|rust) {_PROPER_ROMANCE} ,?[ ] {_NUMBER_LAST}"),
    _Form("box", r"\b (?: p\.?[ ]?o\.?[ ]? | post[ ]office[ ] ) box [ ]\#? \d{1,6} \b"),
    _Form(
        "postfach postbus postale apartado",
        r"\b (?:bo[iî]te[ ]|casella[ ])? KIND (?:[ ]de[ ]correos)? [ ] \d{1,6} (?:[ ]\d\d){0,2} \b",
    ),
)
_KINDS = frozenset(word for form in FORMS for word in form.words)
_ENDINGS = tuple(kind for form in FORMS if not form.number_first for kind in form.words if len(kind) > 2)


def find_addresses(view: Traced) -> Iterator[Span]:
    preceding, following = _words_near_numbers(view)
    for form in FORMS if preceding or following else ():
        if form.words.isdisjoint(following if form.number_first else preceding):
            continue
        for street in form.pattern.finditer(view.text):
            rest = AFTER_THE_STREET.match(view.text, street.end())
            if rest and _is_address(form, before(street), rest):
                yield street.start(), rest.end()
    yield from find_postcodes(view)
    yield from find_address_blocks(view)
    yield from find_special_addresses(view)
    yield from find_asian_addresses(view)


def canonical_address(value: str) -> str:
    """Return the address in lower case, with one space between its words and no punctuation."""
    return " ".join(re.findall(r"[^\W_]+", value.casefold()))


def _is_address(form: _Form, lead: str, rest: re.Match[str]) -> bool:
    if rest["postcode"] or rest["city"] or _CUE.search(lead):
        return True
    return form.certain and not _NUMBERED_THING.search(lead)


def _words_near_numbers(view: Traced) -> tuple[set[str], set[str]]:
    """Return the words for a street that come before a number, also as endings, and those that come after one."""
    preceding: set[str] = set()
    following: set[str] = set()
    has_kinds = not _KINDS.isdisjoint(view.vocabulary)
    for number in _HOUSE_NUMBER.finditer(view.lowered):
        start, end = number.span()
        if has_kinds and not _ANOTHER_GROUP.match(view.lowered, end):
            following.update(view.letters[end : end + 60].split()[:6])
        if before(number).rstrip(" ,.")[-1:].isalpha():
            words = view.letters[max(0, start - 60) : start].rsplit(None, 7 if has_kinds else 2)[-7:]
            compounds = [word for word in words[-2:] if word.endswith(_ENDINGS)]
            preceding.update(words, [word[-length:] for word in compounds for length in range(3, 9)])
    return preceding & _KINDS, following & _KINDS
