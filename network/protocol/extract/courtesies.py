"""Finding a text's greeting and sign-off, which are all that a complete summary may leave out."""

import re

from .speech import GREETING, THANKS

_NAME = r"(?!(?i:no|not|yes|ok|okay|agreed|deal|done|accepted|declined|cancell?ed|sold)\b)[A-Z][^\W\d_]{1,20}+"
_OPENING = re.compile(  # "Hi Mira!", "Dear all,"
    rf"(?i:{GREETING})(?:,? (?:there|all|team|everyone|{_NAME}(?: {_NAME})?))?(?:[.!]++\s|,?[ ]*+\n)\s*+"
)
_CLOSING = re.compile(  # "Thanks!", "Best regards,\nAda"
    rf"(?:(?<=[.!?])\s|\n)\s*+(?i:{THANKS}(?: again| so much| a lot)?)(?:(?:,\s++|\s*\n){_NAME}(?: {_NAME})?)?[.,!]*+\Z"
)
_LONGEST_CLOSING = 80


def without_courtesies(text: str) -> str:
    """Return the text without a plain greeting at its start and a plain sign-off at its end."""
    opening = _OPENING.match(text)
    closing = _CLOSING.search(text, max(0, len(text) - _LONGEST_CLOSING))
    return text[opening.end() if opening else 0 : closing.start() if closing else len(text)].strip()
