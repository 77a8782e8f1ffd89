"""Postal addresses in the forms of the US, the UK, Canada, Germany, the Netherlands, France, Spain and Italy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from .context import before
from .traced import Span, Traced

_CAPITAL = "(?-i:[A-ZÀ-ÖØ-Þ])"
_LETTERS = r"[^\W\d_][^\W\d_]{0,30}+(?:['’-][^\W\d_]{1,30}+){0,3}+"
_NAME = rf"(?={_CAPITAL}){_LETTERS}"
_TOWN = rf"{_NAME}(?:\.?[ ]{_NAME}){{0,2}}"
_START = r"(?<![\w.,:/$€£\#+-])"
_END = r"(?![\w%+]|[.,:/-]\d)"
_LEADING_NUMBER = rf"(?=\d){_START}\d{{1,5}}+(?:[a-z]|[/-]\d{{1,5}}+)?"
_TRAILING_NUMBER = rf"""(?:n[º°or]?\.?[ ]?|n[uú]mero[ ])? \d{{1,4}}+(?:[a-z]|[/-]\d{{1,3}}|/[a-z]|-?(?:hs|bis))? {_END}
                        (?![ ](?:[kmgt]b|[ap]m|min|minute[ns]?|hours?|days?|times|km|uhr|euro?)\b)"""

# Words that stand between a number and "road" or "drive" in ordinary sentences.
_NOT_IN_A_STREET_NAME = r"""(?!(?:
    a|an|the|of|on|in|at|to|for|from|by|with|and|or|is|are|was|as|my|our|your|this|that|down|up|off|across|per|more|other
  | minutes?|mins?|hours?|days?|weeks?|months?|years?|miles?|km|blocks?|way|lane|people|[ap]m|[kmgt]i?b|gigs?|bit|inch
  | hard|flash|usb|ssd|disk|thumb|google|shared|test|different|new(?![ ](?-i:[A-Z])) )\b)"""
_STREET_NAME = rf"(?:[ ]{_NOT_IN_A_STREET_NAME}(?:\d{{1,3}}(?:st|nd|rd|th)|[nsew]\.|(?:st|jr|dr)\.|{_LETTERS})){{1,4}}"
_PROPER_STREET_NAME = (
    rf"(?:[ ]{_NOT_IN_A_STREET_NAME}(?:\d{{1,3}}(?:st|nd|rd|th)|[nsew]\.|(?:st|jr|dr)\.|{_NAME})){{1,4}}"
)
_PLAIN_STREET = "street|avenue|ave|road|rd|boulevard|blvd|crescent|terrace|mews|parkway|pkwy"
_OTHER_STREET = """st|lane|ln|drive|dr|court|ct|place|pl|way|close|square|sq|gardens|grove|row|circle|cir|highway|hwy|trail
                   |plaza|quay|wharf|parade|alley|cres|broadway"""
_VAGUE_STREET = (
    "park|hill|walk|loop|green|view|rise|gate|path|run|pike|heights|ridge|point|end|yard|fields|commons|vale"
)
_QUADRANT = r"\b(?:\.?[ ](?:(?-i:[NS][EW]|[NSEW])|north|south|east|west)\b(?!['’]))?"

_PARTICLE = r"(?:de|du|des|del|della|dei|degli|delle|di|da|la|le|les|las|los|el|san|santa)[ ]|(?:[dl]|dell)['’]"
_ROMANCE_NAME = rf"(?:{_PARTICLE}){{0,3}}{_LETTERS}(?:[ ](?:{_PARTICLE}){{0,2}}{_LETTERS}){{0,3}}?"
_PROPER_ROMANCE_NAME = rf"(?:{_PARTICLE}){{0,3}}(?:\d\d?[ ])?{_NAME}(?:[ ](?:{_PARTICLE}){{0,2}}{_NAME}){{0,3}}"
_ORDINARY_COMPOUND = r"""(?!(?:arbeits|park|speicher|sitz|stell|steh|studien|ausbildungs|praktikums|listen|start|steck|spiel
                            |camping|tabellen|lager|kita)platz|(?:l[öo]sungs|rechen|rück|hin|um|aus|fuß|rad|onder|halver)weg)"""

_STATES = """A[LKZR]|C[AOT]|D[EC]|FL|GA|HI|I[DLNA]|K[SY]|LA|M[EDAINSOT]|N[EVHJMYCD]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[TA]|W[AVIY]"""
_UK_POSTCODE = r"[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]?[ ]?\d(?!GB|TB|ST|ND|RD|TH)[ABD-HJLNP-UW-Z]{2}"
_CANADIAN_POSTCODE = r"[ABCEGHJ-NPRSTVXY]\d[A-Z][ ]?\d[A-Z]\d"
_POSTCODE_AND_TOWN = rf"(?:(?:d-)?\d{{5}}|\d{{4}}[ ]?(?-i:(?![KMGT]B)[A-Z]{{2}}),?)[ ]{_TOWN}"
_BREAK = r"(?:\.?,[ ]?\n?|\.?[ ]|[ ]-[ ]|[ ]?\r?\n)"
_UNIT = r"(?:(?:apt|apartment|suite|ste|unit|flat|floor|fl|piso|bureau)\.?[ ]?\#?|\#)\d{0,4}[a-z]?\b(?<![a-z]{2})|\d{1,2}(?:[º°ª]|o\b)[ ]?[a-z]?\b|\d\d?(?:st|nd|rd|th)[ ]floor"

_REST = re.compile(
    rf"""(?:{_BREAK}(?:{_UNIT}))?
         (?: (?P<postcode> (?:{_BREAK}{_LETTERS}){{0,5}}? {_BREAK}
                           (?: (?:{_STATES}|(?-i:[A-Z][a-z]+)),?[ ]\d{{5}}(?:-\d{{4}})? | {_UK_POSTCODE} | {_CANADIAN_POSTCODE} )
                         | (?:{_BREAK}|[ ](?:in|à|a|en|te)[ ]) (?:{_POSTCODE_AND_TOWN}|(?:\d{{5}}|\d{{4}}[ ]?[a-z]{{2}})[ ]{_LETTERS}) ) \b
           | ,[ ] (?P<town>(?!I\b){_TOWN}) (?:,[ ](?-i:[A-Z]{{2}})\b)? )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CUE = re.compile(
    r"""\b (?: (?<!ip[ ])(?<!mac[ ])address | (?:live|lives|living|located|based|office[ ]is|we're|i'm|we[ ]are|i[ ]am)[ ](?:at|on)
             | (?:ship|deliver|post|mail|send|come|moved?)(?:[ ]\w+){0,3}[ ]to | (?:meet|visit|find)[ ](?:me|us)[ ]at | flat[ ]\w+
             | post[ ]?code | postal[ ]code | adresse | anschrift | wohne | habite | direcci[oó]n | vivo | indirizzo | abito
             | adres | woon ) \b [^.!?\d]{0,16} \Z""",
    re.VERBOSE | re.IGNORECASE,
)
_HAS_NUMBER = re.compile(r"[0-9]")


@dataclass(frozen=True)
class _Form:
    source: str
    hints: str = ""  # one of these is in any text that has the form
    certain: bool = True  # if not, it takes a postcode after it or a cue before it

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source, re.VERBOSE | re.IGNORECASE)

    @cached_property
    def literals(self) -> list[str]:
        return self.hints.split("|")


def _compound(endings: str, *, certain: bool = True) -> _Form:
    """The German and Dutch form: Lindenstraße 12, Berliner Str. 4a, Prinsengracht 263."""
    street = rf"""{_ORDINARY_COMPOUND} (?:{_NAME}[ ](?=(?:{endings})\b))? [^\W\d_](?:[^\W\d_]|-){{2,40}}+
                  (?:{"|".join(f"(?<={ending})" for ending in endings.split("|"))})"""
    return _Form(rf"(?<![\w./-]){street} (?:\.[ ]?|[ ]) {_TRAILING_NUMBER}", endings, certain)


def _street_first(kinds: str, name: str, *, certain: bool = True) -> _Form:
    """The Spanish and Italian form: Calle de Alcalá 42, Via Roma, 10."""
    return _Form(rf"{_START}(?:{kinds})\.?[ ]{name},?[ ]{_TRAILING_NUMBER}", kinds.lower(), certain)


def _number_first(kinds: str, name: str, *, certain: bool = True) -> _Form:
    """The French form: 12 bis, rue de la Paix."""
    return _Form(rf"{_LEADING_NUMBER}(?:[ ]?(?:bis|ter))?,?[ ](?:{kinds})\.?[ ](?:{name})", kinds, certain)


_FORMS = (
    _Form(rf"{_LEADING_NUMBER},?{_STREET_NAME}[ ](?:{_PLAIN_STREET}){_QUADRANT}(?![ -](?:map|trip)s?\b)"),
    _Form(rf"{_LEADING_NUMBER},?(?:{_PROPER_STREET_NAME}[ ](?={_CAPITAL})(?:{_OTHER_STREET})|[ ]broadway){_QUADRANT}"),
    _Form(rf"{_LEADING_NUMBER},?{_STREET_NAME}[ ](?:{_OTHER_STREET}|{_VAGUE_STREET}){_QUADRANT}", certain=False),
    _Form(r"\b(?:p\.?[ ]?o\.?[ ]?box|post[ ]office[ ]box|postfach|postbus|bo[iî]te[ ]postale|apartado(?:[ ]de[ ]correos)?|casella[ ]postale)[ ]\#?\d{1,6}\b",
          "box|postfach|postbus|postale|apartado"),
    _compound("straße|strasse|allee|gasse|platz|weg|damm|ufer|chaussee|straat|laan|gracht|plein|kade|dijk|singel|dreef|steeg|burgwal"),
    _Form(rf"(?<![\w./-])(?:{_NAME}[ ])?[\w-]{{0,40}}+(?<=str)\.[ ]?{_TRAILING_NUMBER}", "str."),
    _compound("ring|markt|hof|graben|wall|berg|park|str", certain=False),
    _Form(rf"\b(?:am|an[ ]der|unter[ ]den|auf[ ]de[mr]|im|zum)[ ]{_TOWN}[ ]{_TRAILING_NUMBER}", "wohne|adresse|anschrift", certain=False),
    _number_first("rue|impasse|quai|allée|chemin|boulevard|avenue|bd|boul", rf"{_PROPER_ROMANCE_NAME}|(?:{_PARTICLE}){{1,3}}{_LETTERS}"),
    _number_first("rue", _LETTERS),
    _number_first("place|route|cours|square|passage|av", rf"(?={_PARTICLE}){_PROPER_ROMANCE_NAME}"),
    _number_first("place|route|cours|avenue|boulevard|av|bd", rf"{_PROPER_ROMANCE_NAME}|{_ROMANCE_NAME}(?=,?[ ]\d{{5}})", certain=False),
    _street_first("calle|avenida|avda|paseo|carrer|passeig|avinguda|rambla|viale|piazza|piazzale|vicolo|rua", _ROMANCE_NAME),
    _street_first("plaza|plaça|camino|carretera|ronda|glorieta|corso|largo|strada|lungomare|av|rue", _PROPER_ROMANCE_NAME),
    _Form(rf"{_START}(?:(?-i:Via)[ ]{_PROPER_ROMANCE_NAME}|gran[ ]v[ií]a|c/[ ]?(?=\w{{3}}|de[ ]){_PROPER_ROMANCE_NAME}(?=,|[ ]\d+,)),?[ ]{_TRAILING_NUMBER}", "via|vía|c/"),
    _street_first("via|plaza|corso|camino|c/", _ROMANCE_NAME, certain=False),
)  # fmt: skip

# A postcode with its town is an address whatever the street is called, and a British or Canadian one is nearly a door.
_POSTCODE_HINT = re.compile(r"[0-9](?:[0-9]{3}(?:[0-9]| ?[A-Z]{2})|[A-Z]? ?[0-9][A-Z])")
_BY_POSTCODE = re.compile(
    rf"""(?=[\dA-ZÀ-Þ]) {_START}
         (?: (?:\d{{1,5}}[ ])? (?:{_TOWN},?[ ]){{1,3}}
             (?: (?<=,[ ])(?!ID|OK)(?:{_STATES})[ ]\d{{5}}(?:-\d{{4}})? | (?=\w+[ ])(?:{_UK_POSTCODE}|{_CANADIAN_POSTCODE}) )
           | {_NAME} (?:[ ](?:de[nmr]?[ ]|van[ ])?{_NAME}){{0,3}} [ ]\d{{1,3}}[a-z]? (?:,[ ]|\n) {_POSTCODE_AND_TOWN} ) {_END}
    """,
    re.VERBOSE,
)
_LONE_POSTCODE = re.compile(
    rf"\b(?:post[ ]?code|postal[ ]code)(?:[ ]is|:)?[ ](?P<code>{_UK_POSTCODE}|{_CANADIAN_POSTCODE})\b", re.IGNORECASE
)


def find_addresses(view: Traced) -> Iterator[Span]:
    if not _HAS_NUMBER.search(view.text):
        return
    for form in _FORMS:
        if view.mentions(form.literals):
            for street in form.pattern.finditer(view.text):
                rest = _REST.match(view.text, street.end())
                if rest and (form.certain or rest["postcode"] or _CUE.search(before(street))):
                    yield street.start(), rest.end()
    if _POSTCODE_HINT.search(view.text):
        yield from (match.span() for match in _BY_POSTCODE.finditer(view.text))
    if "post" in view.lowered:
        yield from (match.span("code") for match in _LONE_POSTCODE.finditer(view.text))
