"""Sums of money, rates and shares, in figures or in words."""

import re

from ..screening.traced import Span
from .words import FIGURE_START

SYMBOL = r"[$€£¥₹₿₽₩₺₪₦₱₴]"
CODE = r"(?:usd[ct]?|eur|gbp|chf|cad|aud|nzd|jpy|cny|inr|sek|nok|dkk|pln|czk|brl|mxn|sgd|hkd|zar|aed|btc|eth|rs)"
CURRENCY_WORD = (
    r"(?:(?:us )?dollars?|bucks|euros?|pounds?|quid|grand|cents?|francs?|franken|rupees?|yen|pesos|reais|kronor|kr|zł"
    r"|d[oó]lares|dollari|bitcoins?|sats|sol|dai)"
)
CURRENCY = rf"(?:{SYMBOL}|(?:{CODE}|{CURRENCY_WORD})\b)"

FIGURE = r"\d{1,12}+(?:[.,']\d{1,8}+| \d{3}\b){0,4}+"
SCALE = r"(?:(?:mm|bn|[kmb])\b| ?(?:k|thousand|million|billion|mio|mil|lakhs?|crores?)\b)"
NUMBER = rf"{FIGURE}{SCALE}?"
TO = r"(?: ?[-–—] ?| to )"
RANGE = rf"{NUMBER}(?:{TO}{SYMBOL}?{NUMBER})?"
WORK_PERIOD = r"(?:hour|hr|h|stunde|std|heure|hora|ora|uur)"
PERIOD = rf"(?:{WORK_PERIOD}|day|week|wk|month|mo|year|yr|annum|word|page|seat|user|tag|monat|jour|mois|día|mes|dag)"
PER = r"(?: ?/ ?| (?:per|an?|pro|par|por|la) | (?:de l|all)')"
PER_PERIOD = rf"{PER}{PERIOD}\b"
SHARE_OF = (
    r"(?:equity|stake|shares?|commission|royalt(?:y|ies)|discount|off|upfront|up front|deposit|in advance|cut|fee"
    r"|rev(?:enue)?[ -]share|of (?:the |all |net |gross )?(?:revenue|profits?|company|sales|equity))"
)

NUMBER_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million"
    r"|\w{0,8}(?:hundert|tausend|honderd|duizend|cientos|cento|centos|mila)|quinientos|cents?|cien|cem|mille|mil)"
)
SPELLED = rf"\b(?:(?:half )?a )?{NUMBER_WORD}(?:(?:[ -]| and (?:a )?)(?:{NUMBER_WORD}|half)){{0,7}}"

CURRENCY_BEFORE = re.compile(rf"(?:(?:\b(?:us|ca?|au?|nz|hk|sg?|r|{CODE} ?))?{SYMBOL}|\b(?!eth$){CODE}) ?$")
AFTER_CURRENCY = re.compile(rf"{RANGE}(?![a-z_\d])\+?(?: ?{CODE}\b)?(?:{PER_PERIOD})?")
UNIT = rf"(?:(?:,-)? ?{CURRENCY}(?![\d({{])(?:{PER_PERIOD})?|(?: ?%| percent) {SHARE_OF}\b)"
BEFORE_UNIT = re.compile(rf"(?<!\w){NUMBER}(?:{TO}{NUMBER})?(?:{UNIT}|{PER}{WORK_PERIOD}\b|(?<=k){PER_PERIOD})")
IN_WORDS = re.compile(rf"{SPELLED}(?= ){UNIT}")
UNITS_OF_WORDS = ("dollar", "euro", "pound", "buck", "quid", "grand", "franc", "lares", "reais", "percent", "usd")

ARGUMENT = re.compile(r"\$\d(?:,\d)?")
CODE_LIKE = re.compile(r"""[{}`=]|\$[a-z_@#(]|["'/]\$\d|\$\d["/]|\b(?:awk|sed|echo|bash|argument|regex|values \()""")
CODE_CONTEXT = 60


def amount_spans(lowered: str) -> list[Span]:
    spans = [span for figure in FIGURE_START.finditer(lowered) if (span := _amount_at(lowered, figure.start()))]
    if any(map(lowered.__contains__, UNITS_OF_WORDS)):
        spans += (match.span() for match in IN_WORDS.finditer(lowered))
    return spans


def _amount_at(lowered: str, at: int) -> Span | None:
    currency = CURRENCY_BEFORE.search(lowered, max(0, at - len("usdc $ ")), at)
    if currency and (rest := AFTER_CURRENCY.match(lowered, at)):
        span = currency.start(), rest.end()
        return None if _is_argument(lowered, *span) else span
    amount = BEFORE_UNIT.match(lowered, at)
    return amount.span() if amount else None


def _is_argument(lowered: str, start: int, end: int) -> bool:
    """The `$1` of a shell line, an SQL query or a replacement string."""
    if not ARGUMENT.fullmatch(lowered, start, end):
        return False
    return bool(CODE_LIKE.search(lowered, max(0, start - CODE_CONTEXT), end + CODE_CONTEXT))
