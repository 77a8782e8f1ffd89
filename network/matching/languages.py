"""Tells which texts the embedding model can read, and which are in English.

The model puts all that it cannot read near one point, where any two such texts would seem to mean the same.
"""

import threading
from functools import cache
from typing import Any

READ = frozenset(
    """ar bg ca cs da de el en es fa fi fr he hi hr hu id it ja ko ms nl no pl pt ro ru sk sl sr sv th tr uk vi
    zh""".split()  # noqa: SIM905
)
# What the detector takes short texts in those languages for: their dialects, near relatives and older forms.
_LOOKALIKES = frozenset(
    """af an ary arz be bs ext fy gcf gcr gl grc hbo la lb lij mk nn oc pcm vec wa wuu yue
    zxx""".split()  # noqa: SIM905
)
_ENGLISH = frozenset({"en", "pcm", "zxx"})  # with Nigerian Pidgin, and the code for names and numbers
SURE = 0.9  # a word or two could be in any language, and are given the benefit of the doubt
LIKELY = 0.4
FEWEST_LETTERS = 12  # to tell apart the languages that are written in plain Latin letters
CHARACTERS_READ = 1000

_loading = threading.Lock()


def is_readable(text: str) -> bool:
    if not any(map(str.isalpha, text)):
        return False
    return (text.isascii() and len(text) < FEWEST_LETTERS) or _chance_unread(text) < SURE


def is_english(text: str) -> bool:
    """Return True unless a few other languages are likely together. A line of job titles and tools is like none."""
    likeliest = dict(_ranked(text)[:3])  # since a language shares its chance with its dialects
    return not _ENGLISH.isdisjoint(likeliest) or sum(likeliest.values()) < LIKELY


def _chance_unread(text: str) -> float:
    return sum(chance for language, chance in _ranked(text) if language not in READ and language not in _LOOKALIKES)


def _ranked(text: str) -> list[tuple[str, float]]:
    with _loading:
        detector = _detector()
    return list(detector.rank(text[:CHARACTERS_READ].encode(errors="replace")))


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
