"""How well a memory answers a question, when two say the same, and what one is still worth."""

import re
from dataclasses import dataclass
from functools import cached_property

from network.matching.embedding import Vector
from network.matching.words import terms

RELEVANT = 0.15
QUOTED = 0.6  # a name or an error code means little to the model, and all to the one who asks
SAME_MEANING = 0.9

HALF_LIFE_DAYS, PREFERENCE_HALF_LIFE_DAYS = 60, 365
WORTH_OF_A_USE, USES_COUNTED = 0.05, 10
STALE_SCORE, STALE_DAYS = 0.1, 30

_WORD = re.compile(r"[^\W_]+")
_NAME = re.compile(r"\b(?:[A-Z][\w-]*|\w*\d\w*)")


@dataclass(frozen=True)
class Thought:
    text: str
    vector: Vector | None

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.text.casefold())


def relevance(question: Thought, memory: Thought) -> float:
    if question.vector is not None and memory.vector is not None:
        closeness = float(question.vector @ memory.vector)
    else:
        asked = set(terms(question.text))
        closeness = QUOTED * len(asked.intersection(terms(memory.text))) / max(1, len(asked))
    is_quoted = len(question.text) > 2 and question.text.casefold() in memory.text.casefold()
    return max(closeness, QUOTED if is_quoted else 0)


def likeness(new: Thought, old: Thought) -> float:
    """Zero unless the new one may take the old one's place. The model takes any two names or numbers for alike."""
    if new.vector is None or old.vector is None:
        return float(new.text.casefold().rstrip(".!").split() == old.text.casefold().rstrip(".!").split())
    closeness = float(new.vector @ old.vector)
    if closeness < SAME_MEANING or not {name.casefold() for name in _names(old.text)} <= set(new.words):
        return 0
    return closeness


def worth(importance: float, uses: int, idle_days: float, *, is_preference: bool) -> float:
    half_life = PREFERENCE_HALF_LIFE_DAYS if is_preference else HALF_LIFE_DAYS
    return min(1, importance + WORTH_OF_A_USE * min(uses, USES_COUNTED)) * float(0.5 ** (idle_days / half_life))


def is_stale(score: float, idle_days: float) -> bool:
    return score < STALE_SCORE and idle_days >= STALE_DAYS


def _names(text: str) -> list[str]:
    """Numbers and capitalised words, less the likes of The."""
    return [word for name in _NAME.findall(text) if terms(name) for word in _WORD.findall(name)]
