"""Recognising a written date in the main European languages, Chinese, Japanese and Korean."""

import re

from .scripts import in_ascii

# For each month, its names and their short forms.
_MONTH_NAMES = (
    "jan january januar jänner janvier janv enero gennaio janeiro januari stycznia ledna января ocak",
    "feb february februar février févr febrero febbraio fevereiro februari lutego února февраля şubat",
    "mar march märz mars marzo março maart marts marca března марта mart",
    "apr april avril abril aprile kwietnia dubna апреля nisan",
    "may mai mayo maggio maio mei maj maja května мая mayıs",
    "jun june juni juin junio giugno junho czerwca června июня haziran",
    "jul july juli juillet julio luglio julho lipca července июля temmuz",
    "aug august août agosto augustus augusti sierpnia srpna августа ağustos",
    "sep sept september septembre septiembre settembre setembro września září сентября eylül",
    "oct okt october oktober octobre octubre ottobre outubro października října октября ekim",
    "nov november novembre noviembre novembro listopada listopadu ноября kasım",
    "dec dez december dezember décembre diciembre dicembre dezembro desember grudnia prosince декабря aralık",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
               fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_DAYS = {name: day for day, name in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_ERAS = {"昭和": 1925, "平成": 1988, "令和": 2018}

_MONTH = rf"(?:{'|'.join(_MONTHS)})(?![^\W\d])"
_DAY = rf"(?: [0-3]?\d(?!\d)(?:st|nd|rd|th|er|[º°o]\b)? | (?:(?:twenty|thirty)[ -])?(?:{'|'.join(_DAYS)}) )"
_YEAR = r"(?: (?:1\d|20)\d\d | ['’]\d\d ) (?!\d)"
_OF_THE_YEAR = rf"(?: \.?,?[ ](?:(?:del?|of|in)[ ])? {_YEAR} | [/-]?{_YEAR} | [/-]\d\d(?!\d) )"
# A verbose pattern, for text in lower case that scripts.py has spaced.
DATE = rf"""(?: (?<!\w) (?<!\d[./-])
    (?: {_DAY} (?:\.?[ ](?:(?:of|de|day[ ]of)[ ])?|[./-])? {_MONTH} (?:{_OF_THE_YEAR}|\d\d(?!\d))?
      | {_MONTH} \.?[ /-] (?:the[ ])? {_DAY} {_OF_THE_YEAR}?
      | (?:{_YEAR}[ ,-]{{1,2}}{_MONTH}[ -]{_DAY}) | {_MONTH} {_OF_THE_YEAR}
      | (?:19|20)\d\d (?: (?:[./-][ ]?|[ ]) \d\d? (?:[./-][ ]?|[ ]) \d\d? | [01]\d[0-3]\d )
      | [0-3]?\d (?:[./-][ ]?|[ ]|[ ]/[ ]) [0-3]?\d (?:[./-][ ]?|[ ]|[ ]/[ ]) (?:19|20)?\d\d
      | [0-3]\d[0-3]\d(?:19|20)\d\d | [0-3]?\d/[0-3]?\d
      | (?:\d{{2,4}}[ ]?[年년][ ]?)? \d\d?[ ]?[月월][ ]?\d\d?[ ]?[日号號일] )
  | (?:{"|".join(_ERAS)}) [ ]?\d\d?[ ]?年[ ]?\d\d?[ ]?月[ ]?\d\d?[ ]?日 ) (?<!\d(?=\d|[./:-]\d))"""

_PART = re.compile(r"\d+|(?:twenty|thirty)[ -]?[a-z]+|[^\W\d_]+")


def canonical_date(value: str) -> str:
    """Return the date as 1987-03-14, or as 03-14 without a year. A day and month that could swap keep their order."""
    text = in_ascii(value).lower()
    parts = _PART.findall(re.sub(r"\A(19\d\d|20\d\d)([01]\d)(\d\d)\Z", r"\1-\2-\3", text))
    numbers = [number for part in parts if (number := _number(part)) is not None]
    month = next((_MONTHS[part] for part in parts if part in _MONTHS), None)
    if numbers and parts[0] in _ERAS:
        numbers[0] += _ERAS[parts[0]]
    if month and numbers:
        year = [max(numbers)] if max(numbers) > 31 else numbers[1:2]
        days = [number for number in numbers if number <= 31][:1]
        numbers = [*year, month, *days]
    elif len(numbers) == 3 and numbers[0] <= 31 and text.isascii():
        first, second, last = numbers
        if first != second and max(first, second) <= 12:
            return f"{first:02}/{second:02}/{last:02}"
        numbers = [last, min(first, second), max(first, second)]
    return "-".join(f"{number:02}" for number in numbers) or text


def _number(part: str) -> int | None:
    if part.isdecimal():
        return int(part[:8])
    for tens, name in ((20, "twenty"), (30, "thirty")):
        if part.startswith(name):
            return tens + _DAYS.get(part.removeprefix(name).lstrip(" -"), 0)
    return _DAYS.get(part)
