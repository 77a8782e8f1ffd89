"""Splits a line into stemmed terms, without the English words that only say which side of a deal it is on."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer
from icu4py.breakers import WordBreaker

_RUN = re.compile(r"[cf](?:\+\+|#)|(?:(?![cf](?:\+\+|#))[0-9a-z\x80-\U0010ffff])+")  # C++ and C# are not C
_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")  # which people often leave out
_CAPITALISED = re.compile(r"(?<![A-Za-z0-9])[a-z]?[A-Z][A-Za-z0-9]*(?:\+\+|#)?")
_FIRST_WORD = re.compile(r"(?:\A|(?<=[.!?] ))[A-Z][a-z]*(?= [a-z])")  # whose capital says nothing
_FILLER = """
    a about an and any are as at be by can could do does for from get has have how i in into is it its me my of on or
    our some that the their them this to us we what which who will with would you your
    available find help hire hiring looking need needed needs offer offering offers please provide seeking somebody
    someone want wanted
"""
_STOP_WORDS = frozenset(_FILLER.split())
# A line is too short to tell its language by, so the stemmer is chosen by each word's script.
_STEMMED_AS = {"CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi", "TAMIL": "tamil"}
_stemmers = threading.local()  # a stemmer must not be shared between threads


def terms(text: str) -> list[str]:
    return [_stem(word) for word in words(text) if word not in _STOP_WORDS]


def names(text: str) -> list[str]:
    """Return, in capitals, the words that are written as names: "Go" in "We use Go", but not in "Go and see"."""
    return [name.upper() for name in _CAPITALISED.findall(_FIRST_WORD.sub("", text)) if terms(name)]


def words(text: str) -> Iterator[str]:
    """Yield a text's words in lower case. ICU's dictionaries split scripts without spaces, such as Chinese and Thai."""
    for run in _RUN.findall(_folded(text)):
        if run.isascii():
            yield run
        else:
            yield from (word for word in WordBreaker(run, "en") if word[0].isalnum())


def _folded(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.replace("’", "'").encode(errors="replace").decode()).casefold()
    composed = unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))
    return composed.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")  # Thai and Lao "am"


@lru_cache(2**14)
def _stem(word: str) -> str:
    language = _STEMMED_AS.get(unicodedata.name(word[0], "").partition(" ")[0], "english")
    if not hasattr(_stemmers, language):
        setattr(_stemmers, language, Stemmer.Stemmer(language))
    return str(getattr(_stemmers, language).stemWord(word))
