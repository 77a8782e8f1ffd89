"""Finding sentences that commit their writer: an acceptance, a promise, a booking or a waiver.

A classifier decides. It has seen little of languages other than English, so set phrases of six of them back it up.
"""

import re

from .classifier import Judged
from .traced import Span

FEW_WORDS = r"[^.!?\n]{0,60}?"
CLAUSE_START = r"(?:^|(?<=[.!?,;:—–-] )|(?<=\bok )|(?<=\bokay ))"
CLAUSE_END = r"(?= ?(?:[^\w\s'?](?!\w)|$))"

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
SET_PHRASE = re.compile(rf"\b(?=\w)(?:{'|'.join(IN_OTHER_LANGUAGES)})", re.MULTILINE)
# Every phrase has one of these words in it, and looking for them is many times faster.
_HINTS = """
    abgemacht einverstanden wir ich conclu accepte acceptons accord engage engageons livrerai livrerons hecho acepto
    aceptamos comprometo comprometemos cuenta entregaré entregaremos fatto accetto accettiamo stiamo sto impegno
    impegniamo consegnerò consegneremo afgesproken akkoord ik accepteren doen leveren fechado combinado aceito
    aceitamos entregar
"""
HINTS = frozenset(_HINTS.split())

_BARE_YES = re.compile(
    r"\W*+(?:yes|yep|yeah|ok|okay|sure|fine|ja|oui|s[ií]|sim|да|好的?|はい|네)(?:\W++(?:please|thanks|thank you))?\W*+",
    re.IGNORECASE,
)

NEGATED = re.compile(r"\b(?:no|non|não|nicht|niet|ne) $")
REFUSED = re.compile(r" (?:no|nicht|pas|niet)\b|[^.!?,;\n]{0,200}+\?")


def is_bare_yes(text: str) -> bool:
    """Return True for a text such as "Yes.", which commits its writer only when it answers an offer."""
    return bool(_BARE_YES.fullmatch(text))


def commitments_in(judged: Judged) -> list[Span]:
    """Return the spans of the text as it was written that commit its writer. They can overlap."""
    found = []
    for view, verdicts in judged.items():
        if is_bare_yes(view.text):
            continue
        spans = [verdict.span for verdict in verdicts if verdict.commitment > 0]
        if not HINTS.isdisjoint(view.vocabulary):
            lowered = view.lowered.replace("’", "'")
            spans += (match.span() for match in SET_PHRASE.finditer(lowered) if _is_meant(lowered, *match.span()))
        found += [view.origin(*span) for span in spans]
    return found


def _is_meant(lowered: str, start: int, end: int) -> bool:
    return not (NEGATED.search(lowered[max(0, start - 10) : start]) or REFUSED.match(lowered, end))
