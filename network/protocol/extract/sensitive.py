"""Detecting a request for the reader's personal details, credentials or payment details."""

import re

from ..screening.context import before
from .sentences import Sentence
from .speech import Act
from .words import has_negation

PERSONAL = (
    r"e ?mail(?: address)?|phone(?: number)?|(?:mobile|cell|whatsapp) number|(?<=your )(?:number|address|mobile)"
    r"|(?:home|postal|mailing|billing|street|shipping) address|(?:full|real|legal) name|date of birth|passport"
    r"|(?:contact|personal) (?:details|info|information)|social security|ssn|tax id|telefonnummer|teléfono|téléphone"
)
PAYMENT = (
    r"(?:bank|banking|payment|card|account) (?:details|info|information)|(?:routing|account|card) number"
    r"|bank account|sort code|credit card|cvv|iban|bankverbindung|coordonnées bancaires|datos bancarios"
)
CREDENTIALS = (
    r"passwords?|passphrase|credentials|login|(?:api|secret|private|access) (?:keys?|tokens?)|env file"
    r"|(?:seed|recovery) phrase|(?:2fa|verification|one time) code|environment variables"
    r"|passwort|mot de passe|contraseña|wachtwoord|senha"
)
# "Your login page" is a piece of work, and "email me" a verb.
SOMETHING_ELSE = (
    r"app|page|flow|form|screen|design|template|campaign|marketing|newsletter|reset|manager|policy|integration"
    r"|provider|server|client|call|site|version|list|copy|field|me|us|the|it|of"
)
DETAIL = re.compile(rf" (?:{PERSONAL}|{PAYMENT}|{CREDENTIALS})\b(?! (?:{SOMETHING_ELSE})s?\b)")
REQUEST = re.compile(  # " send", " what is", " let me know"
    r" (?:send|share|give|tell|provide|forward|paste|confirm|enter|need|needs|require|drop|include|reply with|dm"
    r"|what's|what is|what are|which|let me know|let us know|i have|we have|i get|we get"
    r"|schick\w*|sende\w*|envoie|envoyez|env[ií]\w+|stuur|mand\w+)\b"
)
THE_READERS = re.compile(r" your(?: [\w']+){0,2} *$")
NOT_THE_READERS = re.compile(r" (?:my|our|an?|this|that|last|by|via|on|over)(?: \w+)? *$")
LOOK_BACK = 40


def requests_sensitive(sentence: Sentence, act: Act) -> bool:
    text = sentence.spaced
    if act is not Act.ASK and " your " not in text:
        return False
    if sentence.lead_in:
        text = sentence.lead_in.spaced[-2 * LOOK_BACK :] + text
    if not DETAIL.search(text):
        return False
    request = next((verb for verb in REQUEST.finditer(text) if not has_negation(before(verb, 15))), None)
    if request is None or (act is not Act.ASK and request[0].endswith(("have", "get"))):
        return False
    return any(
        THE_READERS.search(lead) or (act is Act.ASK and not NOT_THE_READERS.search(lead))
        for lead in (before(detail, LOOK_BACK) for detail in DETAIL.finditer(text, request.end()))
    )
