"""Reading the prices that a text offers or accepts, so that they can be compared with an owner's limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto

from ..screening.inert import stages
from ..screening.scripts import with_spaces
from ..screening.traced import Span
from .amounts import CODE, FIGURE, PER, PERIOD, WORK_PERIOD
from .figures import numbers_in
from .prices import FOR_NOTHING, price_spans
from .words import lower, without_overlaps


class Unit(Enum):
    TOTAL = auto()
    HOUR = auto()
    PART = auto()  # a deposit, an instalment or an extra
    OTHER = auto()  # by the day, the word or the head; a discount; a share


@dataclass(frozen=True)
class Quote:
    """A price, and where it is in the text. `amount` is None if it could not be read."""

    amount: Decimal | None
    unit: Unit
    currencies: frozenset[str]  # those that its sign may stand for, or none for a bare number
    span: Span = (0, 0)


_DOLLARS = "USD CAD AUD NZD SGD HKD TWD"
_PESOS = "MXN ARS CLP COP UYU"
_SIGNS = {  # the more specific first
    r"\bus ?\$|us dollar": "USD",
    r"\bca?\$|canadian": "CAD",
    r"\bau?\$|australian": "AUD",
    r"\bnz\$": "NZD",
    r"\bnt\$|台[币幣]": "TWD",
    r"\bhk\$|港[元币幣]": "HKD",
    r"\bsg?\$": "SGD",
    r"\br\$|reais": "BRL",
    r"\$": f"{_DOLLARS} {_PESOS}",
    r"dollar|d[oó]lares|bucks|美[元金]|ドル|달러|ดอลลาร์|ដុល្លារ": _DOLLARS,
    r"€|euro|[欧歐]元|ユーロ|유로": "EUR",
    r"£|pound|quid|英[镑鎊]": "GBP",
    r"¥": "JPY CNY",
    r"yen|[円엔]|日元": "JPY",
    r"₩|원|ウォン|[韩韓]元": "KRW",
    r"rmb|[元块塊圓]|人民[币幣]|위안": "CNY TWD",
    r"₹|rupee|\brs\b": "INR PKR LKR NPR",
    r"franc|franken": "CHF",
    r"peso": f"{_PESOS} PHP",
    r"kronor|(?<![a-z])kr\b": "SEK NOK DKK ISK",
    r"zł": "PLN",
    r"฿|บาท": "THB",
    r"₿|bitcoin": "BTC",
    **dict(zip("₽₺₪₦₱₴₫៛₭", ["RUB", "TRY", "ILS", "NGN", "PHP", "UAH", "VND", "KHR", "LAK"], strict=True)),
}
_SIGN = re.compile("|".join(f"({sign})" for sign in _SIGNS))
_CODE = re.compile(rf"(?<![a-z])(?!rs|rmb){CODE}\b")
_CAPITALS = re.compile(r" ?(?!VAT|GST|TAX|NET|ALL|PER|FOR|AND|MAX|MIN|OTE|TTC|IVA)([A-Z]{3})\b")  # "900 KES"
_SMALL_CHANGE = re.compile(r"%|percent|split|\b(?:cents?|sats|sol|dai)\b")

_HOURLY_AFTER = re.compile(
    rf"(?:{PER}|\W+(?:for )?(?:each|every) ){WORK_PERIOD}s?\b"
    r"|\bhourly\b|\bp/?h\b|/ ?(?:時間?|小时)"
)
_HOURLY_BEFORE = re.compile(rf"hourly|stundensatz|uurtarief|horaire|時給|每小时|(?:per|an|by the) {WORK_PERIOD}\b")
_OTHER_AFTER = re.compile(
    rf"{PER}{PERIOD}s?\b|\W*(?:per\b|each|apiece|a head|off\b|less\b|discount|cheaper|(?:dai|week|month|year)ly)"
    r"|\bp/?d\b|/ ?[^\W\d]"
)
_OTHER_BEFORE = re.compile(r"(?:day|daily|weekly|monthly|annual) (?:rate|fee|price)|tagessatz|tjm|discount|knock")
_PART_WORD = (
    r"(?:deposit|down ?payment|up ?front|in advance|instal+ments?|milestone|extra|additional|surcharge|shipping|postage"
    r"|balance|remaining|on (?:signing|delivery|completion|approval)|anzahlung|acompte|anticipo)"
)
_PART_AFTER = re.compile(rf" (?:(?:as|is|for|of|in|an?|the|due|paid) ){{0,3}}{_PART_WORD}")
_PART_BEFORE = re.compile(rf"{_PART_WORD}(?: (?:fee|of|is|are|at|would|will|be|an?)){{0,3}}:? ?$|\b(?:plus|adds?) $")
_REFUSED_AFTER = re.compile(  # "$300 is too low"
    r"(?: \w+){0,3}? (?:(?:is|was|would be|seems|feels) (?:\w+ ){0,2}?"
    r"(?:too (?:low|high|much|little|steep|tight)|below|above|beyond|outside|out of|not enough|more than|less than)"
    r"|(?:isn't enough|(?:won't|wouldn't|doesn't|will not|would not|does not) (?:work|cover)))"
)
_REFUSED_BEFORE = re.compile(  # "we can't do it for"
    r"(?:can't|cannot|can not|couldn't|could not|won't|unable to|not able to) (?:really |quite )?"
    r"(?:do|accept|take|pay|afford|work|match|meet|agree to|stretch to|(?:go|come) (?:down |up )?to|go as \w+ as)"
    r"(?: (?:it|this|that|the \w+))?(?: (?:for|at))? $"
)
_HOURS_OF_WORK = re.compile(rf"({FIGURE})[ -](?:hours?|hrs?)\b(?! (?:turnaround|notice|response|delivery))")
_A_DEADLINE = re.compile(r"\b(?:within|in|after|next|under) $")
_CLAUSE_MARK = re.compile(r"[.,;!?\n](?!\d)| (?:but|and|or) ")
_SENTENCE_MARK = re.compile(r"[.!?\n](?!\d)")
_LEAD_IN = re.compile(r"\D*?(?=[$€£¥₹]|\d)")
_REACH = 60


def quotes_in(text: str) -> list[Quote]:
    """Return the prices in a text, leaving out those that it names only to turn them down. A range gives two."""
    view = with_spaces(stages(text).inert)
    lowered = lower(view.text)
    return [
        replace(quote, span=view.origin(*span))
        for span in without_overlaps(price_spans(lowered))
        for quote in _read(view.text, lowered, span)
    ]


def _read(text: str, lowered: str, span: Span) -> Iterator[Quote]:
    start, end = span
    written = lowered[start:end]
    if FOR_NOTHING.search(written):
        yield Quote(Decimal(0), Unit.TOTAL, frozenset())
        return
    figure_start = start + (lead_in.end() if (lead_in := _LEAD_IN.match(written)) else 0)
    before = _CLAUSE_MARK.split(lowered[max(0, figure_start - _REACH) : figure_start])[-1]
    after = _CLAUSE_MARK.split(lowered[end : end + _REACH])[0]
    if _REFUSED_BEFORE.search(before) or _REFUSED_AFTER.match(after):
        return
    unit = _unit(before, lowered[figure_start:end], after)
    currencies = frozenset([code[1]]) if (code := _CAPITALS.match(text, end)) else currencies_in(written)
    hours = _hours_of_work(lowered, span) if unit is Unit.TOTAL else None
    for amount in _amounts(written):
        yield Quote(amount, unit, currencies)
        if amount and hours:  # "$400 for 40 hours" is also a rate
            yield Quote(amount / hours, Unit.HOUR, currencies)


def _amounts(written: str) -> list[Decimal | None]:
    if _SMALL_CHANGE.search(written):
        return [None]
    amounts = numbers_in(written) or [None]
    if "grand" in written:
        return [amount and amount * 1000 for amount in amounts]
    if len(amounts) == 2 and amounts[0] and amounts[1] and re.search(r"\d ?(?:[-–—]|to) ?\W?[\d.]+ ?k\b", written):
        return [amounts[0] * 1000 if amounts[0] * 1000 <= amounts[1] else amounts[0], amounts[1]]  # "2-3k"
    return amounts


def _unit(before: str, written: str, after: str) -> Unit:
    if _PART_AFTER.match(after) or _PART_BEFORE.search(before) or re.search(f"{_PART_WORD}$", written):
        return Unit.PART
    if _HOURLY_AFTER.search(written) or _HOURLY_AFTER.match(after) or _HOURLY_AFTER.match(after.lstrip()):
        return Unit.HOUR
    if _OTHER_AFTER.search(written) or _OTHER_AFTER.match(after) or _OTHER_BEFORE.search(before):
        return Unit.OTHER
    return Unit.HOUR if _HOURLY_BEFORE.search(before) else Unit.TOTAL


def currencies_in(written: str) -> frozenset[str]:
    """Return the codes of the currencies that a lower-case price could be in, or none if it names no currency."""
    if code := _CODE.search(written):
        return frozenset([code[0].upper()])
    sign = _SIGN.search(written)
    return frozenset(list(_SIGNS.values())[sign.lastindex - 1].split() if sign and sign.lastindex else ())


def _hours_of_work(lowered: str, span: Span) -> Decimal | None:
    """Return the number of hours that the price's sentence says it pays for."""
    before = _SENTENCE_MARK.split(lowered[max(0, span[0] - _REACH) : span[0]])[-1]
    sentence = f"{before} {_SENTENCE_MARK.split(lowered[span[1] : span[1] + _REACH])[0]}"
    hours = _HOURS_OF_WORK.search(sentence)
    return numbers_in(hours[1])[0] if hours and not _A_DEADLINE.search(sentence[: hours.start()]) else None
