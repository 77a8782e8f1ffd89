"""Finding out whether a text repeats a stretch of another, whatever its case, spacing and punctuation."""

import re

from .characters import folded
from .scripts import LETTER

STRETCH = 32  # letters: about seven English words
SHORTEST_SENTENCE, SHORTEST_WHOLE = 16, 8

_SENTENCE_END = re.compile(r"[\n.!?。！？]+")


def quotes_from(text: str, source: str, *, public: str = "") -> bool:
    """Return True if `text` has a stretch, a short sentence or the whole of `source` that is not also in `public`."""
    written, known, whole = _letters(text), _letters(public), _letters(source)
    stretches = {whole[start : start + STRETCH] for start in range(len(whole) - STRETCH + 1)}
    sentences = {one for one in map(_letters, _SENTENCE_END.split(source)) if SHORTEST_SENTENCE <= len(one) < STRETCH}
    sentences |= {whole} if len(whole) >= SHORTEST_WHOLE else set()
    return any(part in written and part not in known for part in stretches | sentences)


def _letters(text: str) -> str:
    """Return the letters and digits. One of a script without spaces counts thrice, since it says about as much."""
    return LETTER.sub(lambda letter: letter[0] * 3, re.sub(r"[\W_]", "", folded(text).casefold()))
