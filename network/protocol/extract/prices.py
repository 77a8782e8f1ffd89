"""Finding prices: amounts of money, and bare numbers that the words around them show to be prices."""

import re

from ..screening.traced import Span
from .amounts import NUMBER, PER, PER_PERIOD, RANGE, SPELLED, WORK_PERIOD, amount_spans
from .dates import MONTH
from .words import WE

PRICE_WORD = (
    r"(?:rates?|prices?|priced|pricing|fees?|costs?|budget|quote|charges?|salary|pay|paying|retainer|deposit"
    r"|total(?=:)|bill you|invoice you|offer|total is|comes to|compensation"
    r"|preis|kostet|stundensatz|tagessatz|honorar|prix|tarif"
    r"|tjm|coûte|precio|tarifa|cuesta|presupuesto|prezzo|tariffa|costa|prijs|kost|(?:uur)?tarief|preço|custa|orçamento)"
)
LINK_WORD = (
    r"(?:is|are|was|of|at|be|would|will|for|you|us|me|it|this|that|the|to|only|just|about|around|roughly|from|starts?"
    r"|up|between|project|job|work|ist|beträgt|liegt|bei|est|de|es|è|di|é)"
)
HAGGLING = (  # "how about", "we could do"
    rf"(?:how about|what about|make it|call it|meet (?:\w+ )?at|let's say|{WE} (?:can|could) do(?: is)?|come down to"
    r"|go (?:as low as|as high as|up to|down to|below|above)"
    r"|(?:drop|stretch|come up|lower it|raise it) to|to go to|(?:would|will) you (?:take|do|accept))"
)
AGREEING = (  # "we accept", "agreed at"
    r"(?:accept(?:s|ed)?(?: your| the)?|(?:agreed?|settled?|deal|done|sold|close it|shake)(?: to| on| at|,|:)"
    r"|(?:go|happy|fine|ok|okay|live) with|let's do|(?:i|we)(?:'ll| will|'d| would| can| could) (?:take|do|pay|go to))"
)
SETTLING = (  # what follows the figure in "850 it is"
    r"(?:and (?:it's|we|you|i)|is (?:my|our) (?:limit|best|final)|works|it is|tops|final"
    r"|(?:is|sounds) (?:fine|fair|good|ok|okay|acceptable|agreed|a deal))"
)
AFTER_A_SUM = r"(?:for|and|then|if|but|as|with|all|total|in total|plus|including|per|an hour|a day)\b"
FOR_NOTHING = re.compile(
    r"(?:free of charge|at no (?:cost|charge)|pro bono|(?:do (?:it|this|that|the \w+)|work) for (?:free|nothing))\b"
)
TECHNICAL = r"(?<!frame )(?<!error )(?<!baud )(?<!refresh )(?<!sample )(?<!learning )(?<!bit )(?<!success )"
OTHER_UNIT = (
    r"(?:[kmg]i?b|[kmg]?bps|[kmg]?hz|fps|ms|seconds?|minutes?|hours?|days?|weeks?|months?|years?|requests?|req|times"
    r"|tokens|rows|lines|files|tests|people|users|per (?:second|minute)|percent)"
)
AT_LEAST_TEN = r"(?=\d[.,]?\d|\dk|[a-z -]{0,20}(?:ty\b|hundred|thousand))"
SUM = rf"{AT_LEAST_TEN}(?:{RANGE}|{SPELLED})(?![.,:/-]?\d| ?%|\w|/s\b| {OTHER_UNIT}\b)"
NEW_FIGURE = r"(?=\d)(?<![.,])"

PRICES = (  # "my rate is 80", "how about 450", "500 flat", "50/50 split", "free of charge"
    rf"{TECHNICAL}{PRICE_WORD}:?(?: {LINK_WORD}){{0,5}}:? ~?{SUM}(?:{PER_PERIOD})?",
    rf"(?:price|fee|cost|quote|budget|total) (?:for|of|on)(?: \w+){{1,4}} (?:is|would be|will be|comes to) {SUM}",
    rf"(?:do (?:it|this|that|the \w+)|yours|settle) (?:for|at) {SUM}",
    rf"(?:would|does|is|will) {SUM} (?:work|suit|do|be ok|ok|okay|sound|acceptable|fine|fair)\b",
    rf"(?:that|it)(?:'s| is|(?:'ll|'d| will| would) be) {SUM} (?:in total|total|for|altogether|each|plus)",
    rf"(?:done|built|delivered|sell (?:\w+ ){{0,2}}?\w+|buy (?:\w+ ){{0,2}}?\w+) for {SUM}",
    rf"(?:^|(?<=[.!?,:—–-] )|(?<=\bok )|(?<=\bokay )|(?<=\bthen )){SUM},? {SETTLING}\b",
    rf"{AGREEING} {SUM}(?! (?!{AFTER_A_SUM})\w)",
    rf"{HAGGLING} {SUM}(?! (?!{AFTER_A_SUM})\w)",
    rf"{SPELLED}{PER}(?:{WORK_PERIOD}|day)\b(?<!one a day)",
    rf"{NEW_FIGURE}{NUMBER} (?:flat|fixed(?! it| th)|all[ -]in|up ?front|(?:plus|\+) ?vat|ote|hourly|p/?[hd])\b",
    rf"{NEW_FIGURE}(?=\d\d){RANGE}{PER}(?:day|week|month|mo|year|yr|word|page|seat)\b",
    rf"{NEW_FIGURE}\d{{2,3}}k? ?[-–] ?\d{{2,3}}k\b(?! {OTHER_UNIT})",
    r"for \d{1,3}(?:\.\d)?k\b(?! \w)",
    r"\d\d[/-]\d\d split\b|split (?:\w+ ){0,2}\d\d[/-]\d\d\b",
    rf"(?:equity|commission|discount|stake|royalty|cut|fee|{WE} take|give you|offer(?: you)?)(?: of| is|:)? {RANGE} ?%",
    FOR_NOTHING.pattern,
)
PRICE = re.compile(rf"\b(?=\w)(?:{'|'.join(PRICES)})")
# Every pattern has a figure in it, or one of these parts of a word. A length of time or a date is no price.
BARE_FIGURE = re.compile(rf"\d(?<![\d.,]\d)[\d.,]*+(?! (?:{OTHER_UNIT}|{MONTH})\b)")
SIGNS_OF_WORDS = (
    *("nty", "rty", "fty", "xty", "hty", "ety"),
    "hundred",
    "thousand",
    "free",
    "nothing",
    "at no c",
    "bono",
    "hour",
    "a day",
    "per day",
)
LONGEST_LEAD_IN, LONGEST_ENDING = 70, 30
ASIAN_PRICE = re.compile(  # "价格是 3000", "予算は 50000"
    r"(?:[价價][格钱錢]|[总總报報单單售][价價]|[费費]用|[预預]算|価格|料金|予算|報酬|見積も?り?|가격|비용|예산|견적|ราคา|งบ(?:ประมาณ)?)"
    rf"(?:[是为為はが은는이가]|大概|大[约約]|คือ){{0,2}}:? {SUM}(?! [年月日号號个個件人年時분일월년개명])"
)


def price_spans(lowered: str) -> list[Span]:
    """Return the spans of the prices. The patterns for bare ones are slow, so they run only where one could be."""
    spans = amount_spans(lowered)
    if not lowered.isascii():
        return spans + [match.span() for pattern in (PRICE, ASIAN_PRICE) for match in pattern.finditer(lowered)]
    if any(map(lowered.__contains__, SIGNS_OF_WORDS)):
        return spans + [match.span() for match in PRICE.finditer(lowered)]
    in_an_amount = {at for span in spans for at in range(*span)}
    for figure in BARE_FIGURE.finditer(lowered):
        if (at := figure.start()) not in in_an_amount:
            nearby = PRICE.finditer(lowered, max(0, at - LONGEST_LEAD_IN), figure.end() + LONGEST_ENDING)
            spans += (match.span() for match in nearby if match.start() <= at < match.end())
    return spans
