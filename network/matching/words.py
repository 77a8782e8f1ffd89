"""Splits a line into stemmed terms for BM25, without the words that only say which side of a deal it is on."""

import re
import threading

import Stemmer

_WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")  # C++ and C# are not C
_FILLER = """
    a about an and any are as at be by can could do does for from get has have how i in into is it its me my of on or
    our some that the their them this to us we what which who will with would you your
    available find help hire hiring looking need needed needs offer offering offers please provide seeking somebody
    someone want wanted
"""
_STOP_WORDS = frozenset(_FILLER.split())
_stemmers = threading.local()  # a stemmer must not be shared between threads


def terms(text: str, without: frozenset[str] = _STOP_WORDS) -> list[str]:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english")
    words = [word for word in _WORD.findall(text.casefold()) if word not in without]
    return list(_stemmers.english.stemWords(words))
