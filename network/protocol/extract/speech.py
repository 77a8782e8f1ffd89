"""What a sentence does: ask, offer, greet or only state."""

import re
from enum import Enum, auto
from itertools import islice

from .sentences import Sentence
from .words import ADVERB, WE, WE_ARE, WE_WILL, WE_WOULD, has_negation


class Act(Enum):
    ASK = auto()
    OFFER = auto()
    COURTESY = auto()
    STATEMENT = auto()


GREETING = r"(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|hallo|bonjour|hola|ciao|olá|hoi)"
THANKS = r"(?:(?:many )?thanks|thank you|cheers|(?:best|kind|warm) (?:regards|wishes)|regards|best|sincerely|talk soon)"
COURTESY = re.compile(
    rf"(?:{GREETING}(?: [\w-]+){{0,2}}|{THANKS}(?: again| so much| a lot| in advance)?(?:,\s[\w-]+)?"
    r"|(?:thanks|thank you) for (?:your|the|getting|reaching|writing)[a-z ]{0,25}"
    r"|(?:i )?hope (?:you|this|all)[a-z' ]{0,30}|how are you(?: doing| today)?"
    r"|(?:i )?look(?:ing)? forward to [a-z ]{0,30}|have a (?:great|good|nice) \w+)[\s.,!?]*+"
)

REQUEST_VERB = r"(?:tell|send|share|give|show|confirm|reply|provide|forward|email|review|check|take a look|get back)"
ORDER = re.compile(rf"(?:{REQUEST_VERB}|(?:can|could|would|will|do|are) you)\b")
ASKING = (
    rf"please|kindly|let (?:me|us) know|can you|could you|would you|looking (?:for|to hire)|seeking"
    rf"|and {REQUEST_VERB} me"
    r"|bitte|wir suchen|ich suche|merci de|nous cherchons|je cherche|por favor|buscamos|busco|per favore|cerchiamo"
    r"|wij zoeken|ik zoek|procuramos"
)
OFFERING = (
    r"happy to|glad to|my (?:\w+ )?(?:rate|price|fee|offer|quote)|our (?:\w+ )?(?:rate|price|fee|offer|quote|team can)"
    r"|you(?:'ll| will)? get|wir bieten|ich biete|wir können|ich kann|nous proposons|je propose|je peux|nous pouvons"
    r"|ofrecemos|ofrezco|podemos|puedo|offriamo|possiamo|posso|wij bieden|ik bied|ik kan|oferecemos"
)
WE_ASK = (
    rf"(?:{WE}|{WE_WOULD}|{WE_WILL}) {ADVERB}(?:need|want|require|could use|appreciate)|{WE_ARE} (?:hiring|after)"
    rf"|{WE_WOULD} (?:like|love)(?! to (?:help|offer|propose))"
)
WE_OFFER = (
    rf"{WE} {ADVERB}(?:can|could|offer|provide|propose|charge|speciali[sz]e|build|design|deliver|sell)"
    rf"(?! (?:see|tell|imagine|understand)\b)|{WE_WILL}|{WE_ARE} (?:offering|available|free|able|ready)"
    rf"|{WE_WOULD} (?:like|love) to (?:help|offer|propose)"
)
ASK_OR_OFFER = re.compile(
    rf" (?:(?=i[ 'm]|we[ '])(?:{WE_ASK}|(?P<we_offer>{WE_OFFER}))|{ASKING}|(?P<offer>{OFFERING}))(?![\w'])"
)
MOST_WORDINGS = 3  # tried in one sentence, since each try reads the whole sentence
ASKING_HEADING = re.compile(r"\W*+(?:needs?|requirements|questions|asks|wanted)\W*+")
OFFERING_HEADING = re.compile(r"\W*+(?:offers?|services|deliverables|included|benefits)\W*+")
CLAUSE_BREAK = re.compile(r"[,;(]|\b(?:but|though|although|however|if|unless)\b")
NO_NEED = re.compile(r"\b(?:not|never|no longer|\w+n't) (?:\w+ )?$")


def acts_of(sentences: list[Sentence]) -> list[Act]:
    """A list item does what its lead-in does, and the lead-in is then no more than a heading."""
    lead_ins = {sentence.lead_in.start: sentence.lead_in for sentence in sentences if sentence.lead_in}
    list_acts = {start: _list_act(lead_in) for start, lead_in in lead_ins.items()}
    acts = []
    for sentence in sentences:
        inherited = list_acts[sentence.lead_in.start] if sentence.lead_in else None
        if sentence.start in list_acts and sentence.lowered.endswith(":"):
            acts.append(Act.STATEMENT)
        elif inherited is None or sentence.lowered.endswith("?"):
            acts.append(_act(sentence))
        else:
            acts.append(Act.STATEMENT if inherited is Act.OFFER and _is_denied(sentence.lowered, 0) else inherited)
    return acts


def _act(sentence: Sentence) -> Act:
    text = sentence.lowered
    if COURTESY.fullmatch(text):
        return Act.COURTESY
    if text.rstrip("\"')”!").endswith("?") or ORDER.match(text):
        return Act.ASK
    for wording in islice(ASK_OR_OFFER.finditer(sentence.spaced), MOST_WORDINGS):
        if wording["offer"] or wording["we_offer"]:
            if not _is_denied(text, wording.start()):
                return Act.OFFER
        elif not _is_waived(text, wording.start()):
            return Act.ASK
    return Act.STATEMENT


def _list_act(lead_in: Sentence) -> Act | None:
    """None if the lead-in says nothing about its items."""
    if ASKING_HEADING.fullmatch(lead_in.lowered):
        return Act.ASK
    if OFFERING_HEADING.fullmatch(lead_in.lowered):
        return Act.OFFER
    if has_negation(lead_in.lowered):
        return Act.STATEMENT
    act = _act(lead_in)
    return act if act in (Act.ASK, Act.OFFER) else None


def _is_denied(text: str, at: int) -> bool:
    """Whether the clause around `at` has a negation. "We can do X, but not Y" still offers X."""
    if not has_negation(text):
        return False
    return has_negation(CLAUSE_BREAK.split(text[:at])[-1] + CLAUSE_BREAK.split(text[at:], maxsplit=1)[0])


def _is_waived(text: str, at: int) -> bool:
    return bool(NO_NEED.search(text, max(0, at - 20), at))
