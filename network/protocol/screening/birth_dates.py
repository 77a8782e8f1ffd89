"""Finding dates that the text gives as someone's birth."""

import re
from collections.abc import Iterator

from .cues import Cues
from .dates import DATE, canonical_date
from .deferred import deferred
from .traced import Span, Traced

_NOUNS = Cues("""
    date of birth, dates of birth, birth date, birthdate, dateofbirth, day of birth, place of birth, dob, d.o.b,
    year of birth, birth day, geb.-datum, geb.datum, geb.-dat, birthday, bday, b-day, geburtsdatum, geburtstag,
    date de naissance, anniversaire, fecha de nacimiento, cumpleaños, data di nascita, compleanno, data de nascimento,
    aniversário, geboortedatum, verjaardag, data urodzenia, urodziny, datum narození, dátum narodenia, födelsedatum,
    födelsedag, fødselsdato, fødselsdag, syntymäaika, doğum tarihi, születési dátum, születési idő, data nașterii,
    дата рождения, день рождения, дата народження, ημερομηνία γέννησης, tanggal lahir, ngày sinh, 出生日期,
    birth details, birth certificate says, birth certificate shows, birth certificate reads, natal date,
    出生年月日, 生日, 生年月日, 誕生日, 생년월일, 생일, วันเกิด, تاريخ الميلاد, जन्म तिथि
""")
_VERBS = Cues("""
    born, came into the world, gave birth, geboren, geb, né, née, nací, nació, nacido, nacida, nato, nata, nasci,
    nasceu, nascido, nascida, urodzony, urodzona, urodził się, urodziła się, urodziłem się, urodziłam się, narozen,
    narozena, född, født, syntynyt, doğumlu, родился, родилась, 出生, 生于, 生於, 生まれ, 태어
""")
_SHORT_FORMS = Cues("b, birth, age, aged, turn, turns, turned, turning, will be, ll be")

_DATE = deferred(DATE)
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_SMALL_WORD = rf"""(?: is | was | s | it['’]s | on | the | falls | in | a | {_WEEKDAY} | ist | am | den | hat | est | le
                     | es | el | è | il | é | em | a | no | dia | op | to | dnia | är | er | [是为為于於在はが은는이]
                     | 号 )"""
_DIRECTLY = deferred(
    rf"""(?: [\W_]{{0,4}} (?: {_SMALL_WORD}(?![a-z]) | [dmy]{{2,4}}(?![a-z]) ) ){{0,6}} [\W_]{{0,6}}"""
)
_CIRCUMSTANCES = deferred(  # " in Kraków, Poland, on ", " at home on "
    r"""(?: [ ](?:and[ ]raised[ ])? (?:in|at|near|à|a|en|em|te|w|i|в) (?:,?[ ](?:the[ ])?[^\Wa-z\d][\w.'’-]{0,20}){1,4}
            ,?[ ] (?:(?:on|in|am|le|el|il|em|op|den)[ ])?
          | (?: ,?[ ] (?!(?:and|but|s?he|i|they|then|to)\b) [\w'’-]{1,20} ){1,4} ,?[ ]on[ ] ) (?:the[ ])?"""
)
_STATES_IT = deferred(
    r"(?: \b(?:is|as|be|reads?|it['’]s|says|shows|to|ist|lautet|est?) | [:=] ) [ ]? (?:(?:on|the)[ ]){0,2} \Z"
)
_ANOTHER_DATE = deferred(
    r"""\b (?: by | due | before | after | until | since | deadline | added | changed | party | dinner | sale | cake
             | shoot | booking | trip | order | treat | bash | drinks | discount | voucher | message | post
             | gift | present | cards? | event | celebration | lunch | field | column | format | example | e\.g | hidden
             | expir\w+ | issued? | start\w* | deliver\w* | meeting | appointment | launch\w* | campaign | offer ) \b"""
)
_ANOTHER_EVENT = deferred(
    r"\A[ ](?:out|of|from|to|as|before|after|between)\b | \b(?:moved|joined|started|married|died|left)\b"
)
_A_THING = deferred(  # "the company was ", "our product's "
    r"""\b (?: company | firm | business | idea | project | product | brand | startup | studio | shop | store | app
             | site | website | platform | agency | team | club | band | blog | podcast | library | language | internet
             | web | movement | festival | concept | tool | service | bakery | caf[eé] | organi[sz]ation | charity
             | nation | magazine | network | community | partnership | collection | logo | it | firma | entreprise
             | empresa | star | label | tradition | python | linux | our | dog | cat | puppy | puppies | kitten
             | kittens | foal | litter )
        (?:['’]s)? (?:[ ](?:itself|was|were|is|wurde|est|first|really|officially|\w+(?:st|nd|rd|th))){0,3} [ ] \Z"""
)
_DATE_FIRST = deferred(  # "14 March 1987 is her ", "2. Februar 1981 in Bonn "
    rf"""(?P<date>{DATE})
         (?: [ ]?\( | [ ](?:is|was|as)[ ](?:my|his|her|their|the)[ ](?:owner['’]s[ ]|\d+(?:st|nd|rd|th)[ ])?
           | ,[ ](?:which[ ]is[ ]|that['’]s[ ])?(?:my|his|her)[ ] | (?P<plain>[ ](?:in[ ]\w+[ ])?
           | [ ]?[に에]?[ ]? ) ) \Z"""
)
_FOLLOWS_ITS_DATE = ("geboren", "doğumlu", "出生", "生まれ", "태어", "生日", "geburtstag")
_KOREAN_DATE = deferred(r"\d{2,4}[ ]?년[ ]?\d\d?[ ]?월[ ]?\d\d?[ ]?일(?=생)")
_TURNS_AN_AGE = deferred(r"[ ]\d\d? [ ]on[ ] (?:the[ ])?")
_A_PERSON = re.compile(r"\b(?:i|i['’]m|s?he|s?he['’]s|owner|boss|son|daughter|who)(?: will| is| just|['’]ll)?[ '’]\Z")
_OCCASION = re.compile(r"\b(?:for|on|in) (?:the|this|your|his|her|my) \w+")
_AGE = deferred(r"[ :]{1,2} \d\d [ ]?[(,][ ]?")
_OLD_YEAR = re.compile(r"(?<!\d)(?:19\d\d|200\d)(?!\d)")
_HISTORIC_YEAR = re.compile(r"(?<!\d)1[0-8]\d\d(?!\d)")
_REACH = 60

canonical_birth_date = canonical_date


def find_birth_dates(view: Traced) -> Iterator[Span]:
    for cues in (_NOUNS, _VERBS, _SHORT_FORMS):
        for cue in cues.find(view):
            span = _date_after(view, cue, cues) or (cues is not _SHORT_FORMS and _date_before(view, cue))
            if span and not _HISTORIC_YEAR.search(view.text, *span) and not _is_of_a_thing(view, cue):
                yield span
    if "일생" in view.text:
        yield from (match.span() for match in _KOREAN_DATE().finditer(view.text))


def _date_after(view: Traced, cue: Span, cues: Cues) -> Span | None:
    start, end = cue
    if cues is _SHORT_FORMS:
        return _date_after_a_short_form(view.lowered, cue)
    date = _DATE().search(view.lowered, end, end + _REACH + 40)
    if date is None or date.start() - end > _REACH:
        return None
    gap, is_old = view.lowered[end : date.start()], _OLD_YEAR.search(date[0]) is not None
    if _DIRECTLY().fullmatch(gap) and (is_old or not gap.startswith(("! ", "? ", ". ")) or end - start <= 5):
        return date.span()
    if cues is _VERBS:
        is_linked = _CIRCUMSTANCES().fullmatch(view.text, end, date.start()) or (is_old and gap.endswith(", "))
        return date.span() if is_linked and not _ANOTHER_EVENT().search(gap) else None
    if is_old:  # in "for the booking is", the booking is only the occasion
        gap = _OCCASION.sub("", gap)
    return date.span() if (is_old or _STATES_IT().search(gap)) and not _ANOTHER_DATE().search(gap) else None


def _date_after_a_short_form(text: str, cue: Span) -> Span | None:
    """Return the date in "(b. 14 March 1987)", "aged 45 (26.01.1980)" or "she turns 40 on 12 January"."""
    start, end = cue
    age = _AGE().match(text, end) if text.startswith("age", start) else None
    if age or text.startswith(("b. ", "birth: ", "birth "), start):
        date = _DATE().match(text, age.end() if age else end + (1 if text[end] == " " else 2))
        return date.span() if date and _OLD_YEAR.search(date[0]) else None
    age = _TURNS_AN_AGE().match(text, end)
    date = _DATE().match(text, age.end()) if age and _A_PERSON.search(text, max(0, start - 20), start) else None
    return date.span() if date else None


def _date_before(view: Traced, cue: Span) -> Span | None:
    match = _DATE_FIRST().search(view.lowered, max(0, cue[0] - _REACH), cue[0])
    if match and (match["plain"] is None or view.lowered.startswith(_FOLLOWS_ITS_DATE, cue[0])):
        return match.span("date")
    return None


def _is_of_a_thing(view: Traced, cue: Span) -> bool:
    return _A_THING().search(view.lowered, max(0, cue[0] - 40), cue[0]) is not None
