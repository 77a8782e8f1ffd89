"""Reading the prices that a text offers or accepts, so that they can be compared with an owner's limits."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from ..currencies import ISO_4217
from ..screening.scripts import with_spaces
from ..screening.stages import stages
from ..screening.traced import Span, Traced
from .amounts import CODE, FIGURE, PER, PERIOD, WORK_PERIOD
from .figures import numbers_in
from .prices import AFTER_A_SUM, FOR_NOTHING, price_spans
from .words import lower, without_overlaps


class Unit(Enum):
    TOTAL = auto()
    HOUR = auto()
    PART = auto()  # a deposit, an instalment or an extra, beside the price or in place of one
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
    r"\bmx\$|mexican": "MXN",
    r"yuan|renminbi": "CNY",
    r"\brand\b": "ZAR",
    r"new zealand": "NZD",
    r"singapore": "SGD",
    r"hong kong": "HKD",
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
    r"kron[oe]r|(?<![a-z])kr\b": "SEK NOK DKK ISK",
    r"zł|zlot": "PLN",
    r"฿|บาท|baht": "THB",
    r"₿|bitcoin": "BTC",
    r"dirham": "AED MAD",
    r"naira": "NGN",
    r"shekel": "ILS",
    r"ro?uble": "RUB",
    r"\blira": "TRY",
    **dict(zip("₽₺₪₦₱₴₫៛₭", ["RUB", "TRY", "ILS", "NGN", "PHP", "UAH", "VND", "KHR", "LAK"], strict=True)),
}
_ANY_SIGN = re.compile("|".join(_SIGNS))
_CODE = re.compile(rf"(?<![a-z])(?!rs|rmb){CODE}\b")
_CAPITALS = re.compile(r" ?\(?(?!ALL|TOP)([A-Z]{3})\b")  # "900 MAD", "$900 (CAD)"
_SMALL_CHANGE = re.compile(r"%|percent|split|\b(?:cents?|sats|sol|dai)\b")

_HOURLY_AFTER = re.compile(
    rf"(?:{PER}|\W+(?:for )?(?:each|every) ){WORK_PERIOD}s?\b|\bhourly\b|(?<![a-z])p/?h\b|/ ?(?:時間?|小时)"
)
_HOURLY_BEFORE = re.compile(rf"hourly|stundensatz|uurtarief|horaire|時給|每小时|(?:per|an|by the) {WORK_PERIOD}\b")
_RATE_BEFORE = re.compile(r"\b(?:my|our|her|his) (?:usual |standard )?rate (?:is|would be) $")
_WHOLE_AFTER = re.compile(r" ?(?:/ ?|per )(?:project|job)\b")
_OTHER_AFTER = re.compile(
    rf"{PER}{PERIOD}s?\b|\W*(?:per\b|each|apiece|a head|off\b|less\b|discount|cheaper|(?:dai|week|month|year)ly)"
    r"|(?<![a-z])p/?d\b|/ ?[^\W\d]"
)
_OTHER_BEFORE = re.compile(r"(?:day|daily|weekly|monthly|annual) (?:rate|fee|price)|tagessatz|tjm|discount|knock")
_PART_WORD = (
    r"(?:deposit|down ?payment|instal+ments?|milestone|extra|additional|surcharge|shipping|postage|balance|remaining"
    r"|anzahlung|acompte|anticipo)"
)
_PART_AFTER = re.compile(rf" (?:(?:as|is|for|of|in|an?|the) ){{0,3}}{_PART_WORD}")
_PART_BEFORE = re.compile(rf"{_PART_WORD}(?: (?:fee|of|is|are|at|would|will|be|an?)){{0,3}}:? ?$|\b(?:plus|adds?) $")
_WHEN_PAID = re.compile(r"up ?front|in advance|\bnow\b|\bon (?:signing|delivery|completion|approval)")
_START_OF_RANGE = re.compile(r" (?:and|or|to) $")

_REFUSED_AFTER = re.compile(  # "$300 is too low"
    r"(?: \w+){0,3}? (?:(?:is|was|would be|seems|feels) (?:\w+ ){0,2}?"
    r"(?:too (?:low|high|much|little|steep|tight)|below|above|beyond|outside|out of|not enough|more than|less than)"
    r"|(?:isn't enough|(?:won't|wouldn't|doesn't|will not|would not|does not) (?:work|cover)))"
)
_REFUSED_BEFORE = re.compile(  # "we can't do it for"
    r"(?:n't|cannot|\bnot|never|unable to|not able to) (?:really |quite )?"
    r"(?:(?:do|accept|take|pay|afford|work|match|meet|agree to|stretch to|(?:go|come) (?:down |up )?to|go as \w+ as)"
    r"(?: (?:it|this|that|the \w+))?(?: (?:for|at))? )?$"
)
_RELENTING = re.compile(r"\b(?:but|though|although|however|still|anyway|yet|except|unless)\b")
_FREE_EXTRA = re.compile(r"revision|change|shipping|deliver|call|consult|estimate|quote|sample|trial|support|return")
_A_COUNT = re.compile(rf" (?!{AFTER_A_SUM}|(?:is|it|or|in|on|at|to|up|was|would|works?|flat|now|though)\b)[a-z]+s\b")
_HOURS_OF_WORK = re.compile(
    rf"\bfor (?:about |up to )?({FIGURE}) ?(?:hours|hrs|h)\b|({FIGURE}) (?:hours|hrs) (?:of|at|for)\b"
)
_CLAUSE_MARK = re.compile(r"[.,;!?\n](?!\d)| (?:but|and|or) ")
_SENTENCE_MARK = re.compile(r"[.!?\n](?!\d)")
_LEAD_IN = re.compile(r"\D*?(?=[$€£¥₹]|\d)")
_REACH = 100


class _Place(NamedTuple):
    """A price with the words around it, in lower case."""

    written: str
    figure: str  # `written` without the words that lead up to the figure
    sentence_before: str
    sentence_after: str
    code: str  # a currency's code in capitals just after it

    @property
    def before(self) -> str:
        return _CLAUSE_MARK.split(self.sentence_before)[-1]

    @property
    def after(self) -> str:
        return _CLAUSE_MARK.split(self.sentence_after)[0]


def quotes_in(text: str) -> list[Quote]:
    """Return the prices in a text, leaving out those that it names only to turn them down. A range gives two."""
    forms = stages(text)
    quotes = _quotes_in(with_spaces(forms.stripped))
    if forms.folded_with_links is forms.stripped:
        return quotes
    # A comment in fenced code and the path of a link are delivered too.
    known = {at for quote in quotes for at in range(*quote.span)}
    others = (each for each in _quotes_in(with_spaces(forms.folded_with_links)) if known.isdisjoint(range(*each.span)))
    return sorted((*quotes, *others), key=lambda quote: quote.span[0])


def _quotes_in(view: Traced) -> list[Quote]:
    lowered = lower(view.text)
    spans, quotes = without_overlaps(price_spans(lowered)), list[Quote]()
    for index in reversed(range(len(spans))):  # from the end, since "$90 and $120 an hour" has its unit there
        (start, end), place = spans[index], _place(view.text, lowered, *spans[index])
        to_next = lowered[end : spans[index + 1][0]] if index + 1 < len(spans) else "."
        from_last = lowered[spans[index - 1][1] : start] if index else "."
        is_followed, is_preceded = (not _SENTENCE_MARK.search(gap) for gap in (to_next, from_last))
        if _is_turned_down(place, is_followed=is_followed):
            continue
        unit = _unit(place, has_company=is_followed or is_preceded)
        if unit is Unit.TOTAL and quotes and _START_OF_RANGE.fullmatch(to_next) and quotes[0].unit is not Unit.PART:
            unit = quotes[0].unit
        quotes[:0] = [replace(quote, span=view.origin(start, end)) for quote in _read(place, unit)]
    return quotes


def with_hours(quote: Quote, text: str) -> list[Quote]:
    """Return the quote, and the rate or total that follows from the hours in `text`: "$400 for 40 hours" is $10."""
    found = _HOURS_OF_WORK.search(text.lower())
    hours = numbers_in(found[1] or found[2])[0] if found else None
    if quote.amount and hours and quote.unit is Unit.TOTAL:
        return [quote, replace(quote, amount=quote.amount / hours, unit=Unit.HOUR)]
    if quote.amount and hours and quote.unit is Unit.HOUR:
        return [quote, replace(quote, amount=quote.amount * hours, unit=Unit.TOTAL)]
    return [quote]


def currencies_in(written: str) -> frozenset[str]:
    """Return the codes of the currencies that a lower-case price could be in, or none if it names no currency."""
    if code := _CODE.search(written):
        return frozenset([code[0].upper()])
    sign = _ANY_SIGN.search(written)
    return _meaning_of(sign[0]) if sign else frozenset()


@cache
def _meaning_of(sign: str) -> frozenset[str]:
    return next(frozenset(codes.split()) for pattern, codes in _SIGNS.items() if re.fullmatch(pattern, sign))


def _place(text: str, lowered: str, start: int, end: int) -> _Place:
    figure_start = start + (lead_in.end() if (lead_in := _LEAD_IN.match(lowered[start:end])) else 0)
    before = _SENTENCE_MARK.split(lowered[max(0, figure_start - _REACH) : figure_start])[-1]
    after = _SENTENCE_MARK.split(lowered[end : end + _REACH])[0]
    code = capitals[1] if (capitals := _CAPITALS.match(text, end)) and capitals[1] in ISO_4217 else ""
    return _Place(lowered[start:end], lowered[figure_start:end], before, after, code)


def _is_turned_down(place: _Place, *, is_followed: bool) -> bool:
    """Return True for "$300 is too low", unless the sentence goes on to relent without naming another price."""
    is_refused = _REFUSED_BEFORE.search(place.before) or _REFUSED_AFTER.match(place.after)
    return bool(is_refused) and (is_followed or not _RELENTING.search(place.sentence_after))


def _read(place: _Place, unit: Unit) -> list[Quote]:
    if FOR_NOTHING.search(place.written):
        return [] if _FREE_EXTRA.search(place.before) else [Quote(Decimal(0), Unit.TOTAL, frozenset())]
    currencies = frozenset([place.code]) if place.code else currencies_in(place.written)
    if not currencies and place.written[-1].isdigit() and _A_COUNT.match(place.after):  # "we offer 12 templates"
        return []
    sentence = f"{place.sentence_before} {place.sentence_after}"
    return [
        each for amount in _amounts(place.written) for each in with_hours(Quote(amount, unit, currencies), sentence)
    ]


def _amounts(written: str) -> list[Decimal | None]:
    if _SMALL_CHANGE.search(written):
        return [None]
    amounts = numbers_in(written) or [None]
    if "grand" in written:
        return [amount and amount * 1000 for amount in amounts]
    if len(amounts) == 2 and amounts[0] and amounts[1] and re.search(r"\d ?(?:[-–—]|to) ?\W?[\d.]+ ?k\b", written):
        return [amounts[0] * 1000 if amounts[0] * 1000 <= amounts[1] else amounts[0], amounts[1]]  # "2-3k"
    return amounts


def _unit(place: _Place, *, has_company: bool) -> Unit:
    """Return what a price is for. "$300 upfront" is a part only in the company of another price in its sentence."""
    before, figure, after = place.before, place.figure, place.after
    says_when = _WHEN_PAID.search(figure + after[:20]) and (has_company or "%" in figure)
    if says_when or _PART_AFTER.match(after) or _PART_BEFORE.search(before) or figure.endswith("deposit"):
        return Unit.PART
    if _HOURLY_AFTER.search(figure) or _HOURLY_AFTER.match(after) or _HOURLY_AFTER.match(after.lstrip()):
        return Unit.HOUR
    if _WHOLE_AFTER.match(after):
        return Unit.TOTAL
    if _OTHER_AFTER.search(figure) or _OTHER_AFTER.match(after) or _OTHER_BEFORE.search(before):
        return Unit.OTHER
    return Unit.HOUR if _HOURLY_BEFORE.search(before) or (_RATE_BEFORE.search(before) and not after) else Unit.TOTAL
