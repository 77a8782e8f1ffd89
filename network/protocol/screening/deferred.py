"""Compiling long patterns at their first use, so that importing the rules stays quick."""

import re
from collections.abc import Callable
from functools import cache, partial

Deferred = Callable[[], re.Pattern[str]]

_ALL: list[Deferred] = []


def deferred(source: str, flags: int = 0) -> Deferred:
    """Return a function that compiles the verbose pattern once, and returns it."""
    _ALL.append(cache(partial(re.compile, source, re.VERBOSE | flags)))
    return _ALL[-1]


def compile_deferred_patterns() -> None:
    for pattern in _ALL:
        pattern()
