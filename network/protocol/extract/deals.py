"""Whether a message names a price or commits its writer. A guess, which leans towards yes."""

import re
from collections.abc import Iterator

from .amounts import NUMBER, PER_PERIOD, RANGE, SPELLED, START, amount_spans
from .words import ADVERB, WE, WE_ARE, WE_WILL, Span, lower, without_overlaps

PRICE_WORD = (
    r"(?:rates?|prices?|priced|pricing|fees?|costs?|budget|quote|charges?|salary|pay|paying|retainer|deposit|invoice"
    r"|bill you|offer|total|comes to|compensation|preis|kostet|stundensatz|tagessatz|honorar|prix|tarif|tjm|coûte"
    r"|precio|tarifa|cuesta|presupuesto|prezzo|tariffa|costa|prijs|kost|(?:uur)?tarief|preço|custa|orçamento)"
)
LINK_WORD = (
    r"(?:is|are|was|of|at|be|would|will|for|you|us|me|it|this|that|the|to|only|just|about|around|roughly|from|starts?"
    r"|up|between|project|job|work|ist|beträgt|liegt|bei|est|de|es|è|di|é)"
)
NOT_MONEY = (
    r"(?:[.,]?\d| ?%|\w| (?:[kmg]i?b|[kmg]?bps|[kmg]?hz|fps|ms|seconds?|minutes?|hours?|days?|weeks?|months?|years?"
    r"|requests?|req|times|tokens|rows|lines|files|tests|people|users|per (?:second|minute)|percent)\b|/s\b)"
)
TECHNICAL = r"(?<!frame )(?<!error )(?<!baud )(?<!refresh )(?<!sample )(?<!learning )(?<!bit )"
SUM = rf"(?:{RANGE}|{SPELLED})(?!{NOT_MONEY})"
LARGE_SUM = rf"(?=\d\d|\d(?:\.\d)?k|[a-z ]{{0,20}}(?:hundred|thousand)){SUM}"
PRICE = re.compile(
    rf"\b{TECHNICAL}{PRICE_WORD}:?(?: {LINK_WORD}){{0,5}}:? ~?{LARGE_SUM}(?:{PER_PERIOD})?"
    rf"|\b(?:do (?:it|this|that)|yours|settle|go) (?:for|at) {LARGE_SUM}"
    rf"|\b(?:how about|what about|make it|call it|meet at|let's say|{WE} (?:can|could) do|go (?:up|down) to) {LARGE_SUM}(?! \w)"
    rf"|{START}{NUMBER} (?:flat|fixed|all[ -]in|up ?front|plus vat|\+ ?vat|net|gross|ote|hourly|apiece)\b"
    rf"|{START}(?=\d\d){RANGE} ?(?:/|per|a) ?(?:day|week|month|mo|year|yr|word|page|seat)\b"
    rf"|{START}\d{{2,3}}k? ?[-–] ?\d{{2,3}}k\b|\bfor \d{{1,3}}(?:\.\d)?k\b(?! \w)"
    r"|\b\d\d[/-]\d\d split\b|\bsplit (?:\w+ ){0,2}\d\d[/-]\d\d\b|\b(?:free of charge|at no (?:cost|charge)|pro bono)\b"
    rf"|\b(?:equity|commission|discount|stake|royalty|cut|fee|take|give you|offer)(?: of| is|:)? {RANGE} ?%"
)

TERMS = (
    r"(?:terms|offer|proposal|quote|price|rate|contract|deal|conditions|scope|budget|nda|sow|agreement|estimate|bid"
    r"|counter-?offer|job|project|gig|order|engagement|deadline|timeline|invoice|payment|purchase|fee)"
)
THE_TERMS = rf"(?:the|your|this|that|these|those|our|an?) (?:\w+ )?{TERMS}"
BINDING_ACT = (
    r"(?:deliver|pay|sign|hire|buy|purchase|invoice|wire|refund|reimburse|invest|fund|book|accept|commit to|sell"
    rf"|take (?:it|this on|that on|on|{THE_TERMS})|do (?:it|{THE_TERMS})|go (?:ahead|with (?:you|your))|proceed"
    rf"|(?:send|transfer|cover|match|honou?r|waive) (?:you )?(?:{THE_TERMS}|the (?:money|funds|deposit|costs?)|payment))"
)
WORK = r"(?:have|get|do|finish|complete|ship|send|build|start|begin|write|design|hand|launch|fix|be (?:done|ready))"
NOT_WORK = r"(?! (?:a look|a think|back|to |a check))"
DEADLINE = (
    r"(?:(?:by|before|on|until) (?:the )?(?:\w{3,6}day|tomorrow|tonight|next|end|eo[dwm]|noon|then|\d|"
    r"jan|feb|march|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*|(?:with)?in \w+ (?:\w+ )?(?:hours|days?|weeks?|months?)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|next (?:week|month))"
)
CLAUSE_START = r"(?:^|(?<=[.!?,;:—–-] )|(?<=\bok )|(?<=\bokay )|(?<=\byes ))"
CLAUSE_END = r"(?= ?(?:[.!,;:—–-](?!\w)|$|then\b))"
COMMITMENTS = (
    rf"{WE}(?:'ve| have| do)? {ADVERB}(?:accept(?:ed)?|agreed? to|commit to|promise|guarantee|undertake|pledge)\b",
    rf"{WE}(?:'ve| have)? {ADVERB}(?:agreed?|approved?|confirm(?:ed)?|signed|authori[sz]ed?|placed)(?: with| on)? {THE_TERMS}",
    rf"{WE} {ADVERB}(?:agree|approve|confirm){CLAUSE_END}",
    rf"(?:{WE_WILL}|{WE} can|(?:happy|ready|glad|willing|decided|{WE}'d like|{WE} would like|{WE} want) to) {ADVERB}{BINDING_ACT}\b",
    rf"(?:{WE_WILL}|{WE} can) {ADVERB}{WORK}\b{NOT_WORK}[^.!?\n]{{0,60}}? {DEADLINE}",
    rf"(?:you'll|you will) (?:have|get|receive) [^.!?\n]{{0,40}}?{DEADLINE}",
    rf"(?:will|'ll) be (?:done|ready|delivered|finished|paid|shipped|with you) {DEADLINE}",
    rf"{WE_ARE} (?:in|on board|game|sold|committed){CLAUSE_END}",
    rf"{WE_ARE} (?:hiring you|going (?:ahead|with you)|accepting {THE_TERMS}|(?:happy|fine|ok|okay|good) with {THE_TERMS})",
    rf"{CLAUSE_START}(?:(?:done )?deal|agreed|accepted|sold|approved|booked|signed|confirmed){CLAUSE_END}",
    r"(?:it's|it is|that's|we have|we've got|you have|you've got|you got) (?:yourself )?(?:a deal(?! with| of|[ -]?breaker)|my word)",
    rf"count (?:me|us) in|sign (?:me|us) up|you're hired|you are hired|you're on{CLAUSE_END}|consider it (?:done|agreed|booked|sold)",
    r"the (?:job|gig|project|contract|role) is yours|you(?:'ve| have)? got the (?:job|gig|contract)",
    r"let's (?:do (?:it|this)|go ahead|proceed|sign|move forward|lock (?:it|that|this) in|shake on|make it official|close the deal)",
    rf"{TERMS} (?:(?:is|are|has been|have been) )?(?:accepted|agreed|approved|confirmed|signed|acceptable)\b",
    rf"{THE_TERMS} (?:works? for (?:me|us)|(?:is|are|sounds?|looks?) (?:fine|fair|good|ok|okay))",
    rf"go ahead (?:with {THE_TERMS}|and (?:start|invoice|bill|book|order|charge))|(?:please proceed|go ahead){CLAUSE_END}",
    r"send (?:me |us |over )?(?:the|your|an) (?:invoice|contract)|(?:have|got) (?:the|a|our|my) (?:green light|go-ahead)",
    # German, French, Spanish, Italian, Dutch, Portuguese
    r"abgemacht|einverstanden|(?:wir|ich) akzeptieren?|(?:wir|ich) (?:nehmen?|stimmen?) [^.!?\n]{0,40}?\b(?:an|zu)\b"
    r"|(?:wir|ich) (?:liefern|liefere|zahlen?|beauftragen?)\b|(?:wir sind|ich bin) dabei",
    r"marché conclu|j'accepte|nous acceptons|on accepte|c'est d'accord|je m'engage|nous nous engageons"
    r"|je livrerai|nous livrerons|bon pour accord",
    r"trato hecho|acept(?:o|amos)\b|me comprometo|nos comprometemos|cuenta con(?:migo| nosotros)|entregar(?:é|emos)",
    r"affare fatto|accett(?:o|iamo)\b|ci stiamo|ci sto\b|mi impegno|ci impegniamo|consegner(?:ò|emo)",
    r"afgesproken|akkoord\b|ik accepteer|(?:we|wij) accepteren|(?:we|wij) doen mee|ik doe mee|ik lever\b|(?:we|wij) leveren",
    rf"negócio fechado|{CLAUSE_START}(?:fechado|combinado){CLAUSE_END}|aceit(?:o|amos)\b|vou entregar|vamos entregar",
)
COMMITMENT = re.compile(rf"\b(?:{'|'.join(COMMITMENTS)})", re.MULTILINE)

LOOK_AROUND = 200
# A question or a refusal right before the words. "If you pay, we will deliver" is still a commitment.
UNDECIDED = re.compile(
    r"(?:\b(?:not|never|no|non|não|before|whether|if|until|once|when|how|do|should|can|could|shall|would)|n't) $"
)
QUESTION = re.compile(r"[^.!?,;\n]*+\?")


def names_price(inert: str) -> bool:
    return bool(_price_spans(lower(inert)))


def reads_as_commitment(inert: str) -> bool:
    return any(_commitment_spans(lower(inert)))


def deal_spans(text: str) -> list[Span]:
    """Where `text` names a price or commits, in order and without overlaps."""
    lowered = lower(text)
    return without_overlaps([*_price_spans(lowered), *_commitment_spans(lowered)])


def _price_spans(lowered: str) -> list[Span]:
    return amount_spans(lowered) + [match.span() for match in PRICE.finditer(lowered)]


def _commitment_spans(lowered: str) -> Iterator[Span]:
    for match in COMMITMENT.finditer(lowered):
        start, end = match.span()
        if not UNDECIDED.search(lowered, max(0, start - 10), start) and not QUESTION.match(
            lowered, end, end + LOOK_AROUND
        ):
            yield start, end
