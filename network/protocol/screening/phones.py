"""Finding phone numbers. A country code or a national grouping is enough; other digits need a cue such as "call"."""

import re
from collections.abc import Iterator

import phonenumbers

from .context import COUNTED, NUMBER_IS, REFERENCE_NOUN, UNIT, after, before, digits_of, follows_a_reference, in_link
from .deferred import deferred
from .scripts import LETTER, in_ascii
from .traced import Span, Traced

_Forms = tuple[tuple[re.Pattern[str], tuple[str, ...]], ...]  # ways to group digits, and the regions that use each

_SEVEN_DIGITS = re.compile(r"[0-9](?:[ ()./–‐-]{0,3}[0-9]){6}")
_DIGIT_NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "oh")
_DIGIT_NAME = f"(?:{'|'.join(_DIGIT_NAMES)})"
_IN_WORDS = re.compile(rf"\b{_DIGIT_NAME}(?:[ ,-]{{1,2}}{_DIGIT_NAME}){{8,14}}\b")
_NOT_A_NUMBER = r"""(?: (?:19|20)\d\d (?P<ymd>[./-]) \d\d? (?P=ymd) \d\d?          # 2026-11-03
                      | \d\d? (?P<dmy>[./-]) \d\d? (?P=dmy) (?:19|20)?\d\d         # 03.11.2026
                      | (?:19|20)\d\d [ ]?[/–-][ ]? (?:19|20)\d\d | \d\d?:\d\d     # 2019-2024, 14:30
                      | \d{1,3}(?:\.\d{1,3}){3}                                    # an IP address
                    ) (?![.-]?\d)"""
_GAP = r"(?: \)?[ ]?[./–‐-][ ]? | \)?[ ]?\( | \)[ ]? | [ ] )"
_GROUP = r"\d{1,12}+ (?: (?![:,]\d) | (?<=\d{4})(?=,\d{3}) )"
# What is not a number is matched too, so that the search steps over it.
_NUMBER = re.compile(
    rf"""(?=[0-9(+]) (?<![\w$€£¥₩฿\#@%~^+]) (?<![0-9][.:/-]) (?<!\w[_-])
         (?: (?<![0-9],) | (?<=[0-9]{{4}},) )   # after four digits a comma parts a list, and no thousands
         (?: {_NOT_A_NUMBER} | (?P<number> (?:\(?\+[ (]?|\()? \d{{1,15}}+ (?:{_GAP}{_GROUP}){{0,8}} ) )""",
    re.VERBOSE | re.ASCII,
)
_CONTINUES = re.compile(  # What shows that digits were something else: " rows", "%", ".5".
    rf"""  (?!x\d|ext)\w | [._/-]\w | [%@] | [ ]?[$€£¥₩฿] | [ ]{UNIT}
        | [ ]? (?: usd|eur|euros?|gbp|[kmg]i?b|bytes|[mn]s|rows|users|chars
                 | views|visits|clicks|impressions|requests|records|downloads|tokens ) \b""",
    re.VERBOSE | re.IGNORECASE,
)
_CUE = re.compile(  # "call me on ", "Tel: "
    r"""(?<![a-z]) (?=[a-z])
        (?: (?:tele|cell)?phone | tel | ph | cell | mobile? | mob | landline | fax | hotline | whats[ ]?app | signal
          | telegram | viber | sms | call | ring | text | dial | reach(?:able|ed)? | contact
          | (?:my|our|his|her|their|direct|office|home|work) [ ] (?:number|line) (?:['’]s)? | (?:get|try)[ ]me
          | telefoo?n\w* | handy\w* | rufnummer | nummer | ruf | anrufen | erreich\w+ | bel | mobiel | bereik\w+
          | t[ée]l[ée]?(?:phone|fono)? | portable | appel\w+ | joindre
          | n[uú]m[eé]ro | m[oó]vil | celular | ll[aá]m\w+ | cellulare | chiama\w*
          | tlf | tfn | puh(?:elin)? | mobil | telem[oó]vel | ligue | zadzwoń | gsm | cel | telefax | pager | helpline
          | switchboard | (?:office|desk|home|work|direct|main|daytime|evening|(?<![^\s|])[tmpf])(?=[ ]?:) )
        (?: [\W_]{1,3}
            (?: me|us|him|her|them|on|at|is|it's|to|my|the|a|back|number|no|nr|directly|any[ ]?time|via|please|now
              | office|desk|shop|today|tomorrow|later|instead|(?-i:[A-Z][a-z]+)
              | mich|uns|mir|unter|an|ist|lautet|sie|moi|nous|au|le|est|al|es|el|è|il|allo|mij|op|naar
            ) (?![a-z]) ){0,4}
        [\W_]{0,5} \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TRANSLATED_CUE = re.compile(  # "电话是 ", "телефон: "
    rf"""(?: [电電][话話] | 手[机機] | 座[机機] | [传傳]真 | [热熱][线線] | 致[电電] | [拨撥请請]打 | 打[给給]
           | 微信 | 我的[号號][码碼] | [☎📞📱]\ufe0f?
           | [联聯][系繫络絡](?:方式)? | 携帯 | 連絡先? | ファックス | 전화 | 휴대폰 | 핸드폰 | 연락처? | 팩스
           | โทร(?:ศัพท์|หา|มา)? | เบอร์ | มือถือ | ติดต่อ | ໂທ(?:ລະສັບ)? | ເບີ | ទូរស័?ព្ទ | ဖုန်း(?:နံပါတ်)?
           | [Тт]ел(?:ефон\w?)? | [Зз]воните | هاتفي? | جوالي? | تلفن | טלפון | फ़?ोन(?:[ ]नंबर)? | मोबाइल(?:[ ]नंबर)?
           | (?<![a-z])(?i:tel|phone|fax|whatsapp) )
         (?: 我[们們]? | ได้ | ที่ | ผม | ฉัน | ແມ່ນ | គឺ | က | မှာ )* {NUMBER_IS}""",
    re.VERBOSE,
)
_TRANSLATED_CUE_AFTERWARDS = re.compile(  # " までお電話"
    r" (?:(?:に|へ|まで)[おご]?(?:電話|連絡)|번?으?로 ?(?:전화|연락|문자)|是我的(?:[电電][话話]|手[机機]))"
)
_CUE_AFTERWARDS = deferred(  # " is my mobile", " (office)", " ext. 12"
    r"""  \W{1,3} (?:(?:is|on)[ ](?:(?:my|his|her|our)[ ])?)?
          (?: mobile | cell | phone | whatsapp | number | fax | landline | tel | office | home | work | desk | direct )
          (?:[ ](?:phone|number|line))? \b (?![ ](?!or\b|and\b)[a-z])
        | ,?[ ]? (?:x\d\d|ext\.?[ ]?|extension[ ]) \d{1,5} \b (?!x)""",
    re.IGNORECASE,
)
_DISTANT_CUE = deferred(  # A cue earlier in the sentence, or in a question: "call me when you can, on ".
    r"""\b (?: (?P<plain> phone | whatsapp | my[ ](?:mobile|cell) | (?:call|text|ring|reach)[ ]me )
             | (?:tele|cell)?phon(?:e|ed|ing) | (?:my|his|her)[ ](?:mobile|cell|number) | fax | voicemail
             | (?:text|ring|reach|contact|message)[ ](?:me|us|him|her|them) | call(?:ed|ing|s)? | dial(?:l?ed|l?ing)?
             | texted | sms | messages | answer(?:s|ed|ing)? | reachable )
        \b [^.!?\d]* (?:\?[^.!?\d]{1,16})? \Z""",
    re.IGNORECASE,
)
# What makes a number without a cue likelier to be a reference or an amount.
_OTHER_SUBJECT = deferred(
    rf"""\b (?!said|did)
            (?: {REFERENCE_NOUN} | total | sum | amount | budget | price | cost | revenue | balance | population
              | salary | numbers | scores | values | registration | company | tax | meeting | pin | lot | item | product
              | licen[cs]e | usd | eur | gbp | pln | czk | sek | nok | chf ) \b [^.!?\n]{{0,30}} \Z""",
    re.IGNORECASE,
)
# The last three or more numbers on a line: "310 422 5180".
_END_OF_A_ROW = re.compile(r"(?<![\w.+-])(?:[0-9][0-9.,]*+[ \t]++){2,}+[0-9][0-9.,]*+(?=\r?\n|\Z)")
_CHAT_LINK = re.compile(r"wa\.me/\Z|[?&]phone=\Z")

# "(415) 555-0132", "1-415-555-0132"
_NORTH_AMERICAN = re.compile(
    r"(?:(?:00)?1[ .-]?)?(?:\([2-9]\d\d\)[ -]?\d{3}[ .–‐-]?|[1-9]\d\d[ .–‐/-]\d{3}[.–‐-])\d{4}"
)
_NORTH_AMERICAN_AT_END = re.compile(rf"(?<= ){_NORTH_AMERICAN.pattern}\Z")
_NATIONAL_FORMS: _Forms = (  # "06 12 34 56 78" in France, "020 7946 0958" in Britain, and so on
    (re.compile(r"(?:1 )?[2-9]\d\d \d{3} \d{4}"), ("US", "IT")),
    (re.compile(r"0[1-9](?:([ .-])\d\d)(?:\1\d\d){3}"), ("FR", "NL")),
    (re.compile(r"\(?0[1-9]\d{0,4}\)?(?:(?: ?[/–-] ?| |(?<=\)))\d{2,8}){1,4}"), ("GB", "DE", "NL", "IT", "AU")),
    (re.compile(r"[6-9]\d\d(?: \d\d){3}|9\d \d{3} \d\d \d\d|[679]\d\d \d{3} \d{3}"), ("ES",)),
    (re.compile(r"3\d\d (?:\d{6,7}|\d{3} \d\d \d\d)"), ("IT",)),
    (re.compile(r"\(\d\d\) ?\d{4,5}-\d{4}"), ("BR",)),
    (re.compile(r"[6-9]\d{4} \d{5}"), ("IN",)),
    (re.compile(r"0(?:7\d{9}|20\d{8}|[67]\d{8}|1[5-7]\d{8,9})"), ("GB", "FR", "DE")),
    (re.compile(r"1[3-9]\d[ -]\d{4}[ -]\d{4}"), ("CN",)),
    (re.compile(r"0\d{1,3}-\d{2,4}-\d{3,4}|0[1789]0([ .])\d{4}\1\d{4}"), ("JP", "KR", "TH", "TW")),
    (re.compile(r"0\d{1,3}\(\d{2,4}\)\d{4}"), ("JP",)),
)
# These could be anything in an English text. Among Asian letters they are read as that region's numbers.
_ASIAN_FORMS: _Forms = (
    (re.compile(r"1[3-9]\d{9}|\(?0\d{2,3}(?:[ -]|\) ?)\d{3,4}[ -]?\d{4}"), ("CN",)),
    (re.compile(r"0[1789]0\d{8}|0[689]\d{8}"), ("JP", "KR", "TH", "TW")),
    (re.compile(r"\(?0\d{1,3}(?:[ .-]| ?\(|\) ?)\d{2,4}(?:[ .-]|\) ?)?\d{3,4}"), ("JP", "KR", "TH", "TW", "KH")),
    (re.compile(r"0[29]0?(?:[ -]?\d{2,4}){2,4}"), ("LA", "MM")),
)
# Groupings that are mostly used for phone numbers, in one country or another. They need no valid area code.
_USUAL_GROUPING = deferred(
    r"""  (?=(?:\D*\d){8,13}\Z)
          (?:\d[ ]?)? \((?!(?:19|20)\d\d\))\d{1,5}\) [ -]? \d{2,8} (?:[ .-]\d{2,5}){0,3}   # (07) 9786-9073
        | (?=(?:\D*\d){8,12}\Z) 0[1-9]\d{0,3} (?:[ ./-]|[ ][/-][ ]) \d{2,8} (?:[ .-]\d{2,5}){0,3}    # 040-68 12 41
        | (?=(?:\D*\d){10,15}\Z) 00[ ]?[1-9]\d{0,2} (?:[ .-]\d{1,10}){1,5} | 00[1-9]\d{9,12}        # 00420 775 337 406
        | 0[1-9]\d{8,9} | [018][ -]\d{3}[ -]\d{3}[ -]\d{3,4}
        | [1-9]\d\d? ([ .-]) \d{3,4} \1 \d{4} | [1-9]\d[ ]\d{4,5}-\d{4}                            # 22 4978-6907
        | [1-9]\d{1,2} ([ -]) (?:\d{3}\2)? \d\d \2 \d\d                                            # 22 636 08 37
        | [2-9]\d ([ .-]) \d\d \3 \d\d \3 \d\d | [49]\d\d[ ]\d\d[ ]\d{3}                           # 91 24 15 86
        | [2-9]\d\d ([ -]) \d{3} \4 \d{3} | [2-9]\d{3}[ ]\d{6}                                     # 500 806 360
    """
)
# Ranges kept for fiction are valid nowhere, but whoever writes one means a phone number.
_FICTIONAL = re.compile(r"1?(?:555\d{7}|\d{3}555\d{4})|0(?:7700900|1632960)\d{3}")
_NOT_DIALLED = re.compile(
    r"""  \d+\.\d+ | \+\d+\.\d{1,8}                        # decimals, but not "+1.4155550132"
        | \d{1,3}(?:[ .]\d00)?(?:[ .]000)+(?:[ ]?[–-].*)? | \d+000[ ]?[–-][ ]?\d+000 | \d+0{5}  # amounts
        | \d+00-\d+00-\d+00 | (?:(?:64|128|256|512|1024|2048|4096|8192)\b[ ]?){2,}         # steps and sizes
        | (?:19|20)\d\d[01]\d[0-3]\d | 1[5-9]\d{8}(?:\d{3})? | \d{5}-\d{4}                 # a date, Unix time, ZIP+4
    """,
    re.VERBOSE,
)


def find_phones(view: Traced) -> Iterator[Span]:
    if view.mentions(("zero", "five", "seven", "eight", "nine")):
        yield from (match.span() for match in _IN_WORDS.finditer(view.lowered) if "two three four five" not in match[0])
    position = 0
    while match := _next_number(view.text, position):
        position = match.end()
        if not match["number"] or len(match[0]) < 7:
            continue
        if number := _phone_at_start(match):
            position = match.start() + len(number)
            yield position - len(_without_stray_bracket(number)), position
        elif last := _NORTH_AMERICAN_AT_END.search(match[0]):  # after a postcode or a year
            yield match.start() + last.start(), match.end()


def canonical_phone(value: str) -> str:
    """Return the number as ASCII digits, without a leading + or 00."""
    return _dialled_digits(in_ascii(value))


def _dialled_digits(value: str) -> str:
    if _IN_WORDS.fullmatch(value.lower()):
        return "".join(str(_DIGIT_NAMES.index(name) % 10) for name in re.findall("[a-z]+", value.lower()))
    return digits_of(value.replace("(0)", "")).removeprefix("00")


def load_phone_metadata() -> None:
    """Load the regions that `phonenumbers` would otherwise import and compile at their first number."""
    phonenumbers.PhoneMetadata.load_all()
    for region in {region for _, regions in _NATIONAL_FORMS + _ASIAN_FORMS for region in regions}:
        if example := phonenumbers.example_number(region):
            phonenumbers.is_valid_number(example)


def _next_number(text: str, position: int) -> re.Match[str] | None:
    """Return the next match of `_NUMBER`. That pattern is slow, so it starts just before the next seven digits."""
    digits = _SEVEN_DIGITS.search(text, position)
    return digits and _NUMBER.search(text, max(position, digits.start() - 12))


def _phone_at_start(match: re.Match[str]) -> str:
    """Return the phone number that starts a run of digit groups, or "". A year or a second number may follow it."""
    run, lead = match[0], before(match, 50)
    if in_link(match):
        return run if _CHAT_LINK.search(lead) else ""
    ends = [] if _CONTINUES.match(after(match, 14)) else [len(run)]
    if ends and _has_country(run) and _could_be_dialled(run):
        return run
    cued = _is_cued(lead, after(match))
    if not cued and follows_a_reference(lead):
        return ""
    if cued or run[0] in "+(" or "-" in run[:8]:
        ends += [end for end in range(len(run) - 1, 7, -1) if run[end] in " /" and run[end - 1].isdigit()]
    numbers = [run[:end] for end in ends if _could_be_dialled(run[:end])]
    if cued and len(numbers) == 1:
        return numbers[0]
    cued = cued or _is_cued_from_afar(run, lead, after(match))
    if not cued and numbers and _is_in_a_table(match):
        return ""
    plausible = (number for number in numbers if cued or _has_country(number) or _looks_dialled(number, match))
    forms = _NATIONAL_FORMS + _ASIAN_FORMS if LETTER.search(lead + after(match)) else _NATIONAL_FORMS
    return next((number for number in numbers if _is_well_formed(number, forms)), "") or next(plausible, "")


def _is_cued(lead: str, rest: str) -> bool:
    if _CUE.search(lead) or (_CUE_AFTERWARDS().match(rest) and not follows_a_reference(lead)):
        return True
    return not (lead + rest).isascii() and bool(_TRANSLATED_CUE.search(lead) or _TRANSLATED_CUE_AFTERWARDS.match(rest))


def _is_cued_from_afar(run: str, lead: str, rest: str) -> bool:
    cue = _DISTANT_CUE().search(lead)
    if cue is None:
        return False
    return bool(cue["plain"] and len(run) >= 10) or not (_OTHER_SUBJECT().search(cue[0]) or COUNTED.match(rest))


def _looks_dialled(number: str, match: re.Match[str]) -> bool:
    """Return True if the number is written as phone numbers are, and nothing near it suggests another meaning."""
    if COUNTED.match(after(match)):
        return False
    if "+" in number:
        return len(digits_of(number)) >= 9 and not digits_of(number).startswith("0")
    if number != match[0] or not _USUAL_GROUPING().fullmatch(_without_stray_bracket(number)):
        return False
    groups = number.split()
    if "".join(groups).isdigit() and _END_OF_A_ROW.search(before(match, 60).rpartition("\n")[0]):
        return False
    is_a_sequence = len(groups) > 3 and len(set(map(len, groups))) == 1 and groups == sorted(groups)
    return not is_a_sequence and not _OTHER_SUBJECT().search(before(match, 50))


def _is_in_a_table(match: re.Match[str]) -> bool:
    """Return True if the match is a row in a table of numbers, whose other rows do not look like phone numbers."""
    if not match[0].replace(" ", "").isdigit() or match[0].count(" ") < 2:
        return False
    lines = before(match, 120).split("\n")[:-1] + after(match, 120).split("\n")[1:]
    rows = (row[0] for line in lines if (row := _END_OF_A_ROW.search(line)))
    return not all(map(_is_well_formed, rows))


def _could_be_dialled(number: str) -> bool:
    return 7 <= len(_dialled_digits(number)) <= 15 and not _NOT_DIALLED.fullmatch(number)


def _without_stray_bracket(number: str) -> str:
    return number.removeprefix("(") if number.count("(") > number.count(")") else number


def _is_well_formed(number: str, forms: _Forms = _NATIONAL_FORMS) -> bool:
    """Return True if the number is valid for its country code, or for a region that groups its digits this way."""
    number = _without_stray_bracket(number)
    digits = _dialled_digits(number)
    if "+" in number or (number.startswith("00") and " " in number):
        return (parsed := _parse("+" + digits)) is not None and phonenumbers.is_valid_number(parsed)
    if _NORTH_AMERICAN.fullmatch(number):
        return True
    regions = [region for form, regions in forms if form.fullmatch(number) for region in regions]
    if not regions or len(digits) < 9:
        return False
    return bool(_FICTIONAL.fullmatch(digits)) or any(_is_valid_in(region, digits) for region in regions)


def _is_valid_in(region: str, digits: str) -> bool:
    """Return True if the digits are valid in the region. A leading 0, or 1 in the US, is dropped, except in Italy."""
    national = int(digits.removeprefix("1") if region == "US" else digits)
    keeps_zero = region == "IT" and digits.startswith("0")
    country = phonenumbers.country_code_for_region(region)
    return phonenumbers.is_valid_number(phonenumbers.PhoneNumber(country, national, italian_leading_zero=keeps_zero))


def _has_country(number: str) -> bool:
    """Return True if the number has a plus, a real country code and a length that the country uses."""
    digits = _dialled_digits(number)
    if "+" not in number or len(digits) < 10:
        return False
    # The number is built directly, because `parse` costs more than all the other finders together.
    for size in (1, 2, 3):
        if (country := int(digits[:size])) in phonenumbers.COUNTRY_CODE_TO_REGION_CODE:
            verdict = phonenumbers.is_possible_number_with_reason(phonenumbers.PhoneNumber(country, int(digits[size:])))
            return verdict == phonenumbers.ValidationResult.IS_POSSIBLE
    return False


def _parse(number: str) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(number)
    except phonenumbers.NumberParseException:
        return None
