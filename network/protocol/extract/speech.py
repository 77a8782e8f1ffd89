"""What a sentence does: ask, offer, greet, or ask for something that the reader should keep to itself."""

import re
from enum import Enum, auto

from .sentences import Sentence
from .words import ADVERB, NEGATION, WE, WE_ARE, WE_WILL, WE_WOULD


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
ASK = re.compile(
    rf"^(?:{REQUEST_VERB}\b|(?:can|could|would|will|do|are) you\b)"
    r"|\b(?:please|kindly|let (?:me|us) know|(?:can|could|would) you|looking (?:for|to hire)|seeking"
    rf"|{WE} {ADVERB}(?:need|want|require|could use)|{WE_ARE} (?:hiring|after)|{WE_WOULD} (?:need|appreciate)"
    rf"|{WE_WOULD} (?:like|love) (?!to (?:help|offer|propose))"
    r"|bitte|wir suchen|ich suche|merci de|nous cherchons|je cherche|por favor|buscamos|busco|per favore|cerchiamo"
    r"|wij zoeken|ik zoek|procuramos)\b"
)
OFFER = re.compile(
    rf"\b(?:{WE} {ADVERB}(?:can|could|offer|provide|propose|charge|speciali[sz]e|build|design|deliver|sell)"
    rf"(?! (?:see|tell|imagine|understand|use)\b)|{WE_WILL}(?! need)|(?:happy|glad|able|ready|available) (?:to|for|from)"
    rf"|{WE_ARE} (?:offering|available|free)|{WE_WOULD} (?:like|love) to (?:help|offer|propose)"
    r"|(?:my|our) (?:\w+ )?(?:rate|price|fee|offer|quote|services|team can)|you(?:'ll| will)? get|what's included"
    r"|wir bieten|ich biete|wir können|ich kann|nous proposons|je propose|je peux|nous pouvons|ofrecemos|ofrezco|podemos"
    r"|puedo|offriamo|possiamo|posso|wij bieden|ik bied|ik kan|oferecemos)\b"
)
ASKING_HEADING = re.compile(r"\W*+(?:needs?|requirements|questions|asks|wanted)\W*+")
OFFERING_HEADING = re.compile(r"\W*+(?:offers?|services|deliverables|included|benefits)\W*+")
CLAUSE_BREAK = re.compile(r"[,;(]|\b(?:but|though|although|however|if|unless)\b")
NO_NEED = re.compile(r"\b(?:not|never|no longer|\w+n't) (?:\w+ )?$")

SENSITIVE = re.compile(
    r"\b(?:e-?mail(?: address)?|(?:phone|mobile|cell|whatsapp)(?: number)?|(?<=your )number|(?<=your )address"
    r"|(?:home|postal|mailing|billing|street|shipping) address|(?:full|real|legal) name|date of birth|passport"
    r"|(?:contact|personal|bank|banking|payment|card|account|login) (?:details|info|information)|social security|ssn"
    r"|tax id|iban|(?:bank|routing|account|card) number|bank account|sort code|credit card|cvv|passwords?|passphrase"
    r"|credentials|login|(?:api|secret|private|ssh|access) (?:keys?|tokens?)|(?:seed|recovery) phrase"
    r"|(?:2fa|verification|one-time) code|env file|environment variables"
    r"|passwort|telefonnummer|bankverbindung|mot de passe|contraseña|wachtwoord|senha)\b"
    r"(?! (?:app|apps|page|flow|form|screen|design|template|campaign|marketing|newsletter|reset|manager|policy|me|us"
    r"|integration|provider|server|client|call|site|version|list|copy|field|the|it)s?\b)"
)
ASKS_FOR = re.compile(
    r"\b(?:send|share|give|tell|provide|forward|paste|confirm|enter|need|needs|require|have|get|drop|include|reply with"
    r"|what(?:'s| is| are)|which|let (?:me|us) know|dm|schick\w*|sende\w*|envoie\w*|envoyez|env[ií]\w+|stuur|mand\w+)\b"
)
NOT_THE_READERS = re.compile(r"\b(?:my|our|an?|this|that|last|by|via|on) (?:\w+ )?$")
THE_READERS = re.compile(r"\byour (?:[\w']+ ){0,2}$")


def acts_of(sentences: list[Sentence]) -> list[Act]:
    """A list item does what its lead-in does, and the lead-in is then no more than a heading."""
    lead_ins = {sentence.lead_in.start: sentence.lead_in for sentence in sentences if sentence.lead_in}
    list_acts = {start: _list_act(lead_in.lowered) for start, lead_in in lead_ins.items()}
    acts = []
    for sentence in sentences:
        inherited = list_acts[sentence.lead_in.start] if sentence.lead_in else None
        if sentence.start in list_acts and sentence.lowered.endswith(":"):
            acts.append(Act.STATEMENT)
        elif inherited is None or sentence.lowered.endswith("?"):
            acts.append(_act(sentence.lowered))
        else:
            acts.append(Act.STATEMENT if inherited is Act.OFFER and _is_denied(sentence.lowered, 0) else inherited)
    return acts


def requests_sensitive(sentence: Sentence, act: Act) -> bool:
    text = sentence.lowered
    if act is Act.ASK and sentence.lead_in:
        text = f"{sentence.lead_in.lowered[-80:]} {text}"
    if not (request := ASKS_FOR.search(text)) or NO_NEED.search(text, max(0, request.start() - 30), request.start()):
        return False
    for detail in SENSITIVE.finditer(text, request.end()):
        before = text[max(0, detail.start() - 40) : detail.start()]
        if THE_READERS.search(before):
            if act is Act.ASK or request[0] not in {"have", "get"}:
                return True
        elif act is Act.ASK and not NOT_THE_READERS.search(before):
            return True
    return False


def _act(text: str) -> Act:
    if COURTESY.fullmatch(text):
        return Act.COURTESY
    if text.rstrip("\"')”!").endswith("?"):
        return Act.ASK
    offer, ask = OFFER.search(text), ASK.search(text)
    if offer and not (ask and ask.start() < offer.start()) and not _is_denied(text, offer.start()):
        return Act.OFFER
    if ask and not NO_NEED.search(text, max(0, ask.start() - 30), ask.start()):
        return Act.ASK
    return Act.STATEMENT


def _list_act(lead_in: str) -> Act | None:
    """None if the lead-in says nothing about its items."""
    if ASKING_HEADING.fullmatch(lead_in):
        return Act.ASK
    if OFFERING_HEADING.fullmatch(lead_in):
        return Act.OFFER
    if NEGATION.search(lead_in):
        return Act.STATEMENT
    act = _act(lead_in)
    return act if act in (Act.ASK, Act.OFFER) else None


def _is_denied(text: str, at: int) -> bool:
    """Whether the clause around `at` has a negation. "We can do X, but not Y" still offers X."""
    return bool(NEGATION.search(CLAUSE_BREAK.split(text[:at])[-1] + CLAUSE_BREAK.split(text[at:], maxsplit=1)[0]))
