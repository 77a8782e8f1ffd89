"""Classifying each sentence by its speech act: asking, offering, courtesy or a plain statement."""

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
COURTESY = re.compile(  # A whole sentence such as "hi mira," or "thanks for your reply."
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
WE_ASK = (  # "we need", "i'd like"
    rf"(?:{WE}|{WE_WOULD}|{WE_WILL}) {ADVERB}(?:need|want|require|could use|appreciate)|{WE_ARE} (?:hiring|after)"
    rf"|{WE_WOULD} (?:like|love)(?! to (?:help|offer|propose))"
)
WE_OFFER = (  # "we can", "i'm available"
    rf"{WE} {ADVERB}(?:can|could|offer|provide|propose|charge|speciali[sz]e|build|design|deliver|sell)"
    rf"(?! (?:see|tell|imagine|understand)\b)|{WE_WILL}|{WE_ARE} (?:offering|available|free|able|ready)"
    rf"|{WE_WOULD} (?:like|love) to (?:help|offer|propose)"
)
ASK_OR_OFFER = re.compile(  # " we need" and " could you" ask; " i can" and " happy to" offer.
    rf" (?:(?=i[ 'm]|we[ '])(?:{WE_ASK}|(?P<we_offer>{WE_OFFER}))|{ASKING}|(?P<offer>{OFFERING}))(?![\w'])"
)
MOST_WORDINGS = 3  # tried in one sentence, since each try reads the whole sentence
ASKING_HEADING = re.compile(r"\W*+(?:needs?|requirements|questions|asks|wanted)\W*+")
OFFERING_HEADING = re.compile(r"\W*+(?:offers?|services|deliverables|included|benefits)\W*+")
CLAUSE_BREAK = re.compile(r"[,;(]|\b(?:but|though|although|however|if|unless)\b")
NO_NEED = re.compile(r"\b(?:not|never|no longer|\w+n't) (?:\w+ )?$")


def acts_of(sentences: list[Sentence]) -> list[Act]:
    """Return each sentence's act. A list item takes the act of its lead-in, which then counts as a statement."""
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
    """Return the act that a lead-in gives to its list's items, or None if it says nothing about them."""
    if ASKING_HEADING.fullmatch(lead_in.lowered):
        return Act.ASK
    if OFFERING_HEADING.fullmatch(lead_in.lowered):
        return Act.OFFER
    if has_negation(lead_in.lowered):
        return Act.STATEMENT
    act = _act(lead_in)
    return act if act in (Act.ASK, Act.OFFER) else None


def _is_denied(text: str, at: int) -> bool:
    """Return True if the clause around `at` has a negation. "We can do X, but not Y" still offers X."""
    if not has_negation(text):
        return False
    return has_negation(CLAUSE_BREAK.split(text[:at])[-1] + CLAUSE_BREAK.split(text[at:], maxsplit=1)[0])


def _is_waived(text: str, at: int) -> bool:
    return bool(NO_NEED.search(text, max(0, at - 20), at))
