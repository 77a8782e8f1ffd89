"""Finding sums of money, rates and shares, in figures or in words."""

import re

from ..screening.scripts import LETTER
from ..screening.traced import Span
from .words import FIGURE_START

SYMBOL = r"[$€£¥₹₿₽₩₺₪₦₱₴฿₫៛₭]"
CODE = (
    r"(?:usd[ct]?|eur|gbp|chf|cad|aud|nzd|jpy|cny|rmb|krw|thb|twd|inr|sek|nok|dkk|pln|czk|brl|mxn|sgd|hkd"
    r"|zar|aed|huf|isk|bgn|uah|ils|egp|qar|ngn|kes|ghs|idr|myr|vnd|pkr|bdt|lkr|ars|clp|btc|eth|rs)"
)
CURRENCY_WORD = (
    r"(?:(?:(?:us|canadian|australian|new zealand|singapore|hong kong|mexican) )?(?:dollars?|pesos)"
    r"|yuan|renminbi|rand|baht|dirhams?|naira|shekels?|ro?ubles?|liras?|kroner|zlot(?:ys?|ies)"
    r"|bucks|euros?|pounds?|quid|grand|cents?|francs?|franken|rupees?|yen|reais|kronor|kr|zł"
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
SHARE_OF = (  # "equity", "of the revenue"
    r"(?:equity|stake|shares?|commission|royalt(?:y|ies)|discount|off|upfront|up front|deposit|in advance|cut|fee"
    r"|rev(?:enue)?[ -]share|of (?:the |all |net |gross )?(?:revenue|profits?|company|sales|equity))"
)

NUMBER_WORD = (  # "twelve", "forty", "zweihundert"
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million"
    r"|\w{0,8}(?:hundert|tausend|honderd|duizend|cientos|cento|centos|mila)|quinientos|cents?|cien|cem|mille|mil)"
)
SPELLED = rf"\b(?:(?:half )?a )?{NUMBER_WORD}(?:(?:[ -]| and (?:a )?)(?:{NUMBER_WORD}|half)){{0,7}}"

# Before a figure: "us$", "eur ".
CURRENCY_BEFORE = re.compile(rf"(?:(?:\b(?:us|ca?|au?|nz|nt|hk|mx|sg?|r|{CODE} ?))?{SYMBOL}|\b(?!eth$){CODE}) ?$")
CURRENCY_HINT = re.compile(rf"{SYMBOL}|{CODE}")  # many times quicker to look for
AFTER_CURRENCY = re.compile(rf"{RANGE}(?:p/?[hd]\b|(?![a-z_\d]))\+?(?: ?{CODE}\b)?(?:{PER_PERIOD})?")
UNIT = rf"(?:(?:,-)? ?{CURRENCY}(?![\d({{])(?:{PER_PERIOD})?|(?: ?%| percent) {SHARE_OF}\b)"
# "1,200 usd", "40-50 euros per hour", "5% equity", "90k a year"
BEFORE_UNIT = re.compile(rf"(?<!\w){NUMBER}(?:{TO}{NUMBER})?(?:{UNIT}|{PER}{WORK_PERIOD}\b|(?<=k){PER_PERIOD})")
IN_WORDS = re.compile(rf"{SPELLED}(?= ){UNIT}")  # "two hundred dollars"
UNITS_OF_WORDS = ("dollar", "euro", "pound", "buck", "quid", "grand", "franc", "lares", "reais", "percent", "usd")

# 3000元, 三千元, 5万円, 1万5千円, 50만 원 and 500 บาท. Spacing has put a gap on each side of the figures.
ASIAN_SCALE = r"(?:[十百千万萬亿億십백천만억]|ร้อย|พัน|หมื่น|แสน|ล้าน)"
ASIAN_NUMERAL = r"(?:[〇零一二两兩三四五六七八九]|หนึ่ง|สอง|สาม|สี่|ห้า|หก|เจ็ด|แปด|เก้า|ยี่|สิบ)"
ASIAN_CURRENCY = (
    r"(?:[美日欧歐港韩韓]?元(?![旦月年素件气氣宵老])|[円圓](?!滑)|[块塊][钱錢]|人民[币幣]|美金|[港台][币幣]|英[镑鎊]|ドル|ユーロ|ウォン"
    r"|원(?![인칙래본격])|달러|유로|엔(?![진지드터])|위안|บาท|ดอลลาร์|ກີບ|រៀល|ដុល្លារ|ကျပ်)"
)
ASIAN_NUMBER = rf"(?:{FIGURE}(?: {ASIAN_SCALE}{{1,3}}+(?: {FIGURE})?){{0,3}})"
ASIAN_UNIT = re.compile(f"{ASIAN_CURRENCY}|[块塊]")
ASIAN_AMOUNT = re.compile(
    rf"(?:(?<![\w.,]){ASIAN_NUMBER}(?: ?[-–~〜到至] ?{ASIAN_NUMBER})? ?"
    rf"|(?:{ASIAN_NUMERAL}|{ASIAN_SCALE}){{0,12}}{ASIAN_SCALE}{ASIAN_NUMERAL}{{0,2}} ?){ASIAN_CURRENCY}"
    rf"|(?<![\w.,])(?=\d\d){ASIAN_NUMBER} ?[块塊]"
)

ARGUMENT = re.compile(r"\$\d(?:,\d)?")
# Signs that a nearby $1 is code: "awk", "${".
CODE_LIKE = re.compile(r"""[{}`=]|\$[a-z_@#(]|["'/]\$\d|\$\d["/]|\b(?:awk|sed|echo|bash|argument|regex|values \()""")
CODE_CONTEXT = 60


def amount_spans(lowered: str) -> list[Span]:
    spans = [span for figure in FIGURE_START.finditer(lowered) if (span := _amount_at(lowered, figure.start()))]
    if any(not _follows_a_figure(lowered, unit) for unit in UNITS_OF_WORDS if unit in lowered):
        spans += (match.span() for match in IN_WORDS.finditer(lowered))
    if not lowered.isascii() and ASIAN_UNIT.search(lowered):
        spans += (match.span() for match in ASIAN_AMOUNT.finditer(lowered))
    return spans


def _follows_a_figure(lowered: str, unit: str) -> bool:
    """Return True if the unit has a figure before it everywhere, as in "900 euros", and so no number in words."""
    return all(before.rstrip()[-1:].isdigit() for before in lowered.split(unit)[:-1])


def _amount_at(lowered: str, at: int) -> Span | None:
    start = max(0, at - len("usdc $ "))
    currency = CURRENCY_HINT.search(lowered, start, at) and CURRENCY_BEFORE.search(lowered, start, at)
    if currency and (rest := AFTER_CURRENCY.match(lowered, at)):
        span = currency.start(), rest.end()
        return None if _is_argument(lowered, *span) else span
    amount = BEFORE_UNIT.match(lowered, at)
    return amount.span() if amount else None


def _is_argument(lowered: str, start: int, end: int) -> bool:
    """Return True if the span is the `$1` of a shell line, an SQL query or a replacement string."""
    if not ARGUMENT.fullmatch(lowered, start, end):
        return False
    context = lowered[max(0, start - CODE_CONTEXT) : end + CODE_CONTEXT]
    # Beside Asian letters the quotes stand for brackets such as 「」, which code does not use.
    return bool(CODE_LIKE.search(context.replace('"', " ") if LETTER.search(context) else context))
