"""Sums of money, rates and shares, in figures or in words."""

import re

from .words import Span

SYMBOL = r"[$€£¥₹₿₽₩₺₪₦₱₴]"
CODE = r"(?:usd[ct]?|eur|gbp|chf|cad|aud|nzd|jpy|cny|inr|sek|nok|dkk|pln|czk|brl|mxn|sgd|hkd|zar|aed|btc|eth)"
CURRENCY_WORD = (
    r"(?:(?:us )?dollars?|bucks|euros?|pounds?|quid|grand|cents?|francs?|franken|rupees?|yen|pesos|reais|kronor|kr|zł"
    r"|d[oó]lares|dollari|bitcoins?|sats|sol|dai)"
)
CURRENCY = rf"(?:{SYMBOL}|(?:{CODE}|{CURRENCY_WORD})\b)"

FIGURE = r"\d{1,12}+(?:[.,']\d{1,8}+| \d{3}\b){0,4}+"
SCALE = r"(?:(?:mm|bn|[kmb])\b| ?(?:k|thousand|million|billion|mio|mil|lakhs?|crores?)\b)"
NUMBER = rf"{FIGURE}{SCALE}?"
RANGE = rf"{NUMBER}(?:(?: ?[-–—] ?| to ){SYMBOL}?{NUMBER})?"
WORK_PERIOD = r"(?:hour|hr|h|stunde|std|heure|hora|ora|uur)"
PERIOD = rf"(?:{WORK_PERIOD}|day|week|wk|month|mo|year|yr|annum|word|page|seat|user|tag|monat|jour|mois|día|mes|dag)"
PER = r"(?: ?/ ?| (?:per|an?|pro|par|por|la|de l'|all') ?)"
PER_PERIOD = rf"{PER}{PERIOD}\b"
SHARE_OF = (
    r"(?:equity|stake|shares?|commission|royalt(?:y|ies)|discount|off|upfront|up front|deposit|in advance|cut|fee"
)
SHARE_OF += r"|rev(?:enue)?[ -]share|of (?:the |all |net |gross )?(?:revenue|profits?|company|sales|equity))"

NUMBER_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million"
    r"|\w{0,8}(?:hundert|tausend|honderd|duizend|cientos|cento|centos|mila)|quinientos|cents?|cien|cem|mille|mil)"
)
SPELLED = rf"\b(?:(?:half )?a )?{NUMBER_WORD}(?:(?:[ -]| and (?:a )?)(?:{NUMBER_WORD}|half)){{0,7}}"

# Where a figure may start: not in the middle of a word, a version or another figure.
START = r"(?<![\w.,])"
SYMBOL_FIRST = re.compile(rf"{SYMBOL} ?{RANGE}(?![a-z_\d])\+?(?: ?{CODE}\b)?(?:{PER_PERIOD})?")
CODE_FIRST = re.compile(rf"\b(?!eth\d){CODE} ?{SYMBOL}?{RANGE}(?:{PER_PERIOD})?")
FIGURE_FIRST = re.compile(
    rf"""(?=\d){START}{RANGE}(?:(?:,-)? ?{CURRENCY}(?![\d({{])(?:{PER_PERIOD})?"""
    rf"|(?: ?%| percent) {SHARE_OF}\b|{PER}{WORK_PERIOD}\b|(?<=k){PER_PERIOD})"
)
IN_WORDS = re.compile(rf"{SPELLED}(?: {CURRENCY}(?:{PER_PERIOD})?| percent {SHARE_OF}\b|{PER}{WORK_PERIOD}\b)")

DIGIT = re.compile(r"\d")
CODE_HINT = re.compile(rf"{CODE} ?{SYMBOL}?\d")
WORD_HINTS = ("dollar", "euro", "pound", "buck", "quid", "grand", "franc", "lares", "reais", "percent", "hour", "usd")
DOLLAR_COUNTRY = re.compile(r"\b(?:us|ca?|au?|nz|hk|sg?|r)$")
ARGUMENT = re.compile(r"\$\d")
SHELL_LINE = re.compile(
    r"[{}`=]|\$[a-z_@#(]|[\"'/]\$\d|\$\d[\"/]|\b(?:awk|sed|echo|bash|shift|argument|regex|where \w+ )"
)
SHELL_CONTEXT = 60


def amount_spans(lowered: str) -> list[Span]:
    spans: list[Span] = []
    if DIGIT.search(lowered):
        spans += (_with_country(match) for match in SYMBOL_FIRST.finditer(lowered) if not _is_argument(match))
        spans += (match.span() for match in FIGURE_FIRST.finditer(lowered))
        if CODE_HINT.search(lowered):
            spans += (match.span() for match in CODE_FIRST.finditer(lowered))
    if any(hint in lowered for hint in WORD_HINTS):
        spans += (match.span() for match in IN_WORDS.finditer(lowered))
    return spans


def _with_country(match: re.Match[str]) -> Span:
    country = DOLLAR_COUNTRY.search(match.string, max(0, match.start() - 2), match.start())
    return country.start() if country else match.start(), match.end()


def _is_argument(match: re.Match[str]) -> bool:
    """The `$1` of a shell line, an SQL query or a replacement string."""
    if not ARGUMENT.fullmatch(match[0].partition(",")[0]):
        return False
    return bool(SHELL_LINE.search(match.string, max(0, match.start() - SHELL_CONTEXT), match.end() + SHELL_CONTEXT))
