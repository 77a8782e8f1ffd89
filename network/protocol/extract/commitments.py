"""Finding words that commit their writer: accepting, promising, hiring or giving a deadline."""

import re

from ..screening.traced import Span
from .words import ADVERB, WE, WE_ARE, WE_WILL, WE_WOULD

TERMS = (
    r"(?:terms|offer|proposal|quote|price|rate|contract|deal|conditions|scope|budget|nda|sow|agreement|estimate|bid"
    r"|counter-?offer|job|project|gig|order|engagement|deadline|timeline|invoice|payment|purchase|fee|booking|dates"
    r"|paperwork|arrangement|partnership|milestones?|retainer|package|subscription|licen[cs]e|position|slot|deposit)"
)
THE_TERMS = rf"(?:the|your|this|that|these|those|our|an?) (?:\w+ )?{TERMS}\b"
WE_HAVE = rf"{WE}(?:'ve| have| do)? {ADVERB}"
KEEN = r"(?:happy|ready|glad|willing|delighted|pleased|prepared|excited|thrilled|decided|chosen)"
WE_INTEND = rf"(?:{WE_WILL}|{WE} can|(?:{KEEN}|{WE_WOULD} (?:like|love)|{WE} want) to)"
BINDING_ACT = (  # "deliver", "take the job", "send the payment"
    r"(?:deliver|pay(?! attention)|sign(?! (?:in|out|off|up)\b)|hire|buy|purchase|invoice|wire|refund|reimburse|invest"
    r"|fund|book|order|accept|agree to|commit|guarantee|sell|proceed|move forward|offer you|engage|reserve|throw in"
    rf"|take (?:it(?! from)|(?:this|that) on|on|{THE_TERMS})|do (?:it|{THE_TERMS})|go (?:ahead(?! and)|with|for it)"
    r"|(?:work|partner) with you|bring you on|join (?:you|your|as)|cover|waive|honou?r|start (?:work|right away|on)"
    rf"|(?:send|transfer|match|meet) (?:you |over )?(?:{THE_TERMS}|the (?:money|funds)|payment))"
)
WORK = r"(?:have|get|do|finish|complete|ship|send|build|start|begin|write|design|hand|launch|fix|be (?:done|ready))"
SMALL_TALK = r"(?:a look|a think|a check|a call|back|to )"
DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight|next (?:week|month))"
DEADLINE = (  # "by friday", "within two weeks"
    rf"(?:(?:by|before|on) (?:the )?(?:{DAY}|next|end|eo[dwm]|noon|then|\d(?!\d\.\d)|jan|feb|march|apr"
    rf"|may|ju[nl]|aug|sep|oct|nov|dec)\w*|(?:with)?in \w+ (?:\w+ )?(?:hours|days?|weeks?|months?)|{DAY})"
)
FEW_WORDS = r"[^.!?\n]{0,60}?"
CLAUSE_START = r"(?:^|(?<=[.!?,;:—–-] )|(?<=\bok )|(?<=\bokay )|(?<=\byes ))"
CLAUSE_END = r"(?= ?(?:[^\w\s'?](?!\w)|$|then\b))"

ACCEPTING = (  # "we accept", "i'm in", "it's a deal", "the price works for us"
    rf"{WE_HAVE}(?:accept(?:ed)?|agreed? to|commit to|promise|guarantee|undertake|pledge)\b",
    rf"{WE_HAVE}(?:agreed?|approved?|confirm(?:ed)?|signed|authori[sz]ed?|placed)(?: with| on)? {THE_TERMS}",
    rf"{WE} {ADVERB}(?:agree|approve|confirm){CLAUSE_END}",
    rf"{WE_ARE} (?:in|on board|game|sold|committed|agreed|all in){CLAUSE_END}",
    rf"{WE_ARE} (?:(?:good|ready|all set) to (?:go|start|begin)|in agreement)",
    r"(?:it|that)(?:'s| is) a (?:yes|go)\b",
    rf"{CLAUSE_START}(?:agreed|accepted|confirmed|approved) (?:on|as|with|at|for|by)\b|count on (?:me|us)\b",
    rf"{CLAUSE_START}(?:yes|ok|okay|great|perfect|sure)[,.!] (?:that|this) (?:works|is acceptable|suits us)\b",
    rf"{WE_ARE} (?:hiring you|going (?:ahead|with you)|(?:accepting|(?:happy|fine|ok|okay|good) with) {THE_TERMS})",
    rf"{CLAUSE_START}(?:(?:done )?deal|agreed|accepted|sold|approved|booked|signed|confirmed){CLAUSE_END}",
    r"(?:it's|it is|that's|(?:we|you)(?:'ve| have)?(?: got)?) (?:yourself )?a deal\b(?! with| of|[ -]?breaker)",
    rf"count (?:me|us) in|sign (?:me|us) up|you have my word|you're on{CLAUSE_END}",
    r"consider (?:it|us|me|this|yourself) (?:done|agreed|booked|sold|signed|hired|in\b|confirmed)",
    rf"{TERMS} (?:(?:is|are|has been|have been) )?(?:accepted|agreed|approved|confirmed|signed|acceptable)\b",
    rf"{TERMS} (?:works? for (?:me|us)|(?:is|are|sounds?|looks?) (?:fine|fair|good|ok|okay))",
    r"(?:that|this)(?:'s| is) (?:acceptable|agreeable)|signed copy",
)
PROMISING = (  # "we will deliver", "i can finish it by friday"
    rf"{WE_INTEND} {ADVERB}{BINDING_ACT}\b",
    rf"(?:{WE_WILL}|{WE} can) {ADVERB}{WORK}\b(?! {SMALL_TALK}){FEW_WORDS} {DEADLINE}",
    rf"{WE_WILL} {ADVERB}(?:build|design|develop|produce|create|finish|handle|do) (?:it|that|this|the|your)\b",
    rf"you(?:'ll| will) (?:have|get|receive) {FEW_WORDS}{DEADLINE}",
    rf"(?:will|'ll|ll) be (?:done|ready|delivered|finished|paid|shipped|live|with you) {DEADLINE}",
    r"(?:payment|deposit|money|funds|contract|invoice) (?:will be|is being|has been|is on its|are on their) \w+",
    rf"{CLAUSE_START}will (?:{BINDING_ACT}\b|{WORK}\b(?! {SMALL_TALK}){FEW_WORDS} {DEADLINE})",
)
ORDERING = (  # "you're hired", "let's go ahead", "send me the invoice"
    r"you(?:'re| are) hired|the (?:job|gig|project|contract|role) is yours|you(?:'ve| have)? got the (?:job|gig)",
    r"let's (?:do (?:it|this)|go ahead|proceed|sign|move forward|shake on|make it official|close the deal)",
    r"lock (?:\w+ )?in (?:the|th\w+|our|your)|lock (?:it|that|this) in|put (?:me|us) down for",
    r"book (?:me|us|it) in|(?:bill|invoice|charge) (?:me|us)\b|half (?:now|up ?front|on delivery)",
    r"let's (?:(?:do|say|go with) (?:\d|the |option)|make it happen)|please (?:start|begin) (?:the )?work",
    rf"(?:has|have) (?:approved|accepted|signed|agreed to) {THE_TERMS}",
    rf"go ahead (?:with {THE_TERMS}|and (?:start|invoice|bill|book|order|charge))|please (?:proceed|go ahead)",
    r"send (?:me |us |over )?(?:the|your|an) (?:invoice|contract|paperwork|agreement)",
    r"(?:have|got) (?:the|a|our|my) (?:green light|go-ahead)|welcome aboard|where do (?:i|we) sign",
)
IN_OTHER_LANGUAGES = (  # "abgemacht", "marché conclu", "trato hecho"
    rf"abgemacht|einverstanden|machen wir so|(?:wir|ich) (?:nehmen?|stimmen?) {FEW_WORDS}\b(?:an|zu){CLAUSE_END}",
    r"(?:wir|ich) (?:akzeptieren?|liefern|liefere|zahlen?|beauftragen?)\b|(?:wir sind|ich bin) dabei",
    r"marché conclu|j'accepte|nous acceptons|on accepte|c'est d'accord|bon pour accord",
    r"je m'engage|nous nous engageons|je livrerai|nous livrerons",
    r"trato hecho|acept(?:o|amos)\b|me comprometo|nos comprometemos|cuenta con(?:migo| nosotros)|entregar(?:é|emos)",
    r"affare fatto|accett(?:o|iamo)\b|ci stiamo|ci sto\b|mi impegno|ci impegniamo|consegner(?:ò|emo)",
    r"afgesproken|akkoord\b|ik (?:accepteer|doe mee|lever)\b|(?:we|wij) (?:accepteren|doen mee|leveren)",
    rf"negócio fechado|{CLAUSE_START}(?:fechado|combinado){CLAUSE_END}|aceit(?:o|amos)\b|(?:vou|vamos) entregar",
)
COMMITMENT = re.compile(rf"\b(?=\w)(?:{'|'.join(ACCEPTING + PROMISING + ORDERING + IN_OTHER_LANGUAGES)})", re.MULTILINE)

# "Before we accept" and "shall we accept?" bind nobody. "If you pay, we will deliver" does.
UNDECIDED = re.compile(r"(?:\b(?:not|never|no|non|não|nicht|niet|before|whether|if|until|once|when|how)|n't) $")
INVERTED = re.compile(r"\b(?:do|should|can|could|shall|would|may|is|are|has|does|you) $")
QUESTION = re.compile(r"[^.!?,;\n]{0,200}+\?")
REFUSED = re.compile(r" (?:no|not|nothing|neither|nicht|pas|niet)\b(?! (?:later|more|less)\b)")


def commitment_spans(lowered: str) -> list[Span]:
    return [match.span() for match in COMMITMENT.finditer(lowered) if _is_meant(lowered, *match.span())]


def _is_meant(lowered: str, start: int, end: int) -> bool:
    before = lowered[max(0, start - 10) : start]
    if UNDECIDED.search(before) or REFUSED.match(lowered, end):
        return False
    return not (INVERTED.search(before) and QUESTION.match(lowered, end))
