"""Phone numbers. A country code or a national way of grouping digits is enough; anything else needs a cue."""

import re
from collections.abc import Iterator

import phonenumbers

from .context import REFERENCE, after, before, digits_of, in_link
from .traced import Span, Traced

_SEVEN_DIGITS = re.compile(r"[0-9](?:[ ()./–‐-]{0,3}[0-9]){6}")
_NUMBER = re.compile(
    r"""(?=[0-9(+]) (?<![\w$€£¥\#@%~^+]) (?<![0-9][.,:/-]) (?<!\w[_-])
        (?: (?: (?:19|20)\d\d (?P<ymd>[./-]) \d\d? (?P=ymd) \d\d? | \d\d? (?P<dmy>[./-]) \d\d? (?P=dmy) (?:19|20)?\d\d
              | (?:19|20)\d\d [ ]?[/–-][ ]? (?:19|20)\d\d | \d{1,3}(?:\.\d{1,3}){3} | \d\d?:\d\d
            ) (?![.-]?\d)                       # dates, years, IP addresses and times: matched to be stepped over
          | (?P<number> (?:\(?\+[ ]?|\()? \d{1,15}+ (?: (?:\)?[ ]?[./–‐-][ ]?|\)?[ ]?\(|\)[ ]?|[ ]) \d{1,12}+(?![:,]\d) ){0,8} )
        )
    """,
    re.VERBOSE | re.ASCII,
)
_CONTINUES = re.compile(
    r"(?!x\d|ext)\w|[._/-]\w|[%@]| ?(?:[$€£]|(?:usd|eur|euros?|gbp|[kmg]i?b|bytes|ms|rows|users)\b)", re.I
)
_CUE = re.compile(
    r"""(?<![a-z])
        (?: (?:tele|cell)?phone | tel | ph | cell | mobile? | mob | landline | fax | whats[ ]?app | signal | telegram | viber
          | sms | call | ring | text | dial | reach(?:able|ed)? | contact | hotline | (?:my|our|his|her|their|direct|office|home|work)[ ](?:number|line)
          | telefoo?n\w* | handy\w* | rufnummer | nummer | ruf | anrufen | erreich\w+ | t[ée]l[ée]?(?:phone|fono)? | portable
          | appel\w+ | joindre | n[uú]m[eé]ro | m[oó]vil | celular | ll[aá]m\w+ | cellulare | chiama\w* | bel | mobiel | bereik\w+ )
        (?: [\W_]{1,3} (?: me|us|him|her|them|on|at|is|it's|to|my|the|a|back|number|no|nr|directly|any[ ]?time|via|please|now
                         | office|desk|shop|today|tomorrow|later|instead|mich|uns|mir|unter|an|ist|lautet|sie|moi|nous|au|le
                         | est|al|es|el|è|il|allo|mij|op|naar|(?-i:[A-Z][a-z]+) ) (?![a-z]) ){0,4}
        [\W_]{0,5} \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CUE_AFTERWARDS = re.compile(r"\W{1,3}(?:(?:is|on) (?:my )?)?(?:mobile|cell|phone|whatsapp|number)\b(?! [a-z])", re.I)
_CHAT_LINK = re.compile(r"wa\.me/\Z|[?&]phone=\Z")

_NORTH_AMERICAN = re.compile(r"(?:1[ .-]?)?(?:\([2-9]\d\d\)[ -]?\d{3}[ .–‐-]?|[2-9]\d\d[ .–‐/-]\d{3}[.–‐-])\d{4}")
_NATIONAL_FORMS = (
    (re.compile(r"(?:1 )?[2-9]\d\d \d{3} \d{4}"), ("US", "IT")),
    (re.compile(r"0[1-9](?:([ .-])\d\d)(?:\1\d\d){3}"), ("FR", "NL")),
    (
        re.compile(r"\(?0[1-9]\d{0,4}\)?(?:(?: ?[/–-] ?| |(?<=\)))\d{2,8}){1,4}"),
        ("GB", "NL", "DE", "IT", "AU", "CH", "JP"),
    ),
    (re.compile(r"[6-9]\d\d(?: \d\d){3}|9\d \d{3} \d\d \d\d|[679]\d\d \d{3} \d{3}"), ("ES",)),
    (re.compile(r"3\d\d (?:\d{6,7}|\d{3} \d\d \d\d)"), ("IT",)),
    (re.compile(r"\(\d\d\) ?\d{4,5}-\d{4}"), ("BR",)),
    (re.compile(r"[6-9]\d{4} \d{5}"), ("IN",)),
    (re.compile(r"0(?:7\d{9}|20\d{8}|[67]\d{8}|1[5-7]\d{8,9})"), ("GB", "FR", "DE")),
)
# Ranges kept for fiction are valid nowhere, but whoever writes one means a phone number.
_FICTIONAL = re.compile(r"1?(?:555\d{7}|\d{3}555\d{4})|0(?:7700900|1632960)\d{3}")
_NOT_DIALLED = re.compile(r"\d+\.\d+|\d{1,3}(?:[ .]\d00)?(?:[ .]000)+|\d+000 ?[–-] ?\d+000|\d{5}-\d{4}|\d+0{5}")


def find_phones(view: Traced) -> Iterator[Span]:
    if not _SEVEN_DIGITS.search(view.text):
        return
    position = 0
    while match := _NUMBER.search(view.text, position):
        length = _phone_length(match) if match["number"] and len(match[0]) >= 7 else 0
        if length:
            yield match.start() + (match[0][0] == "(" and ")" not in match[0][:length]), match.start() + length
        elif inner := _NORTH_AMERICAN.search(match[0]):  # after a postcode or a year
            if inner.start() and match[0][inner.start() - 1] == " " and inner.end() == len(match[0]):
                yield match.start() + inner.start(), match.end()
        position = match.start() + length if length else match.end()


def canonical_phone(value: str) -> str:
    return digits_of(value.replace("(0)", "")).removeprefix("00")


def _phone_length(match: re.Match[str]) -> int:
    """How much of a run of digit groups is a phone number: a year or a second number may follow it."""
    lead = before(match, 50)
    if in_link(match):
        return len(match[0]) if _CHAT_LINK.search(lead) else 0
    cued = bool(_CUE.search(lead) or _CUE_AFTERWARDS.match(after(match)))
    if not cued and REFERENCE.search(lead):
        return 0
    whole = match[0]
    ends = [] if _CONTINUES.match(after(match, 8)) else [len(whole)]
    if cued or whole[0] in "+(" or "-" in whole[:8]:
        ends += [end for end in range(len(whole) - 1, 7, -1) if whole[end] == " " and whole[end - 1].isdigit()]
    numbers = [whole[:end] for end in ends if 7 <= len(canonical_phone(whole[:end])) <= 15]
    numbers = [number for number in numbers if not _NOT_DIALLED.fullmatch(number)]
    found = next(filter(_is_well_formed, numbers), None) or next((n for n in numbers if cued or _has_country(n)), "")
    return len(found)


def _is_well_formed(number: str) -> bool:
    number = number if ")" in number else number.lstrip("(")
    digits = canonical_phone(number)
    if "+" in number or (number.startswith("00") and " " in number):
        return (parsed := _parse("+" + digits)) is not None and phonenumbers.is_valid_number(parsed)
    if _NORTH_AMERICAN.fullmatch(number):
        return True
    regions = next((regions for form, regions in _NATIONAL_FORMS if form.fullmatch(number)), ())
    if not regions or len(digits) < 9:
        return False
    return bool(_FICTIONAL.fullmatch(digits)) or any(
        (parsed := _parse(digits, region)) is not None and phonenumbers.is_valid_number(parsed) for region in regions
    )


def _has_country(number: str) -> bool:
    """A plus, a real country code and a length which that country uses."""
    digits = canonical_phone(number)
    parsed = _parse("+" + digits) if "+" in number and len(digits) >= 10 else None
    return parsed is not None and phonenumbers.is_possible_number(parsed)


def _parse(number: str, region: str | None = None) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(number, region)
    except phonenumbers.NumberParseException:
        return None
