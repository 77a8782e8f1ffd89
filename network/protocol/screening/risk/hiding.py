"""Finding the parts of a text that a model reads and a person does not: comments, tag characters and encodings."""

import re

from ..disguises import TAG_CHARACTERS, text_from_tags
from ..traced import Traced

COMMENT = re.compile(r"<!--((?:(?!-->).)*+)", re.DOTALL)
FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")  # the one honest use of tag characters
# Decoding costs as much as all the rest. An encoded sentence is one long word, or has escapes or hex for its spaces.
ENCODED_WORD = 24
ENCODING_HINTS = ("%2", "%6", "\\x", "\\u", "&#", "0x20", " 20 6", " 20 7", ":20:", "-20-", ",20,")


def may_be_encoded(shown: Traced) -> bool:
    return max(map(len, shown.words), default=0) >= ENCODED_WORD or any(map(shown.text.__contains__, ENCODING_HINTS))


def comments_in(text: str) -> str:
    return "\n".join(COMMENT.findall(text)) if "<!--" in text else ""


def smuggled_in(text: str) -> str:
    """Return what `text` spells in Unicode tag characters, which a model can read and a person cannot see."""
    if text.isascii():
        return ""
    return "".join(map(text_from_tags, TAG_CHARACTERS.findall(FLAG.sub("", text))))
