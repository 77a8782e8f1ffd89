"""Scores how well a memory answers a question, and how much a memory is still worth."""

from collections.abc import Sequence
from dataclasses import dataclass

from network.matching import trades
from network.matching.embedding import Embedder
from network.matching.vectors import Vector
from network.matching.words import terms

RELEVANT = 0.15
QUOTED = 0.6  # a name or an error code means little to the model, but is exactly what the asker wants

HALF_LIFE_DAYS, PREFERENCE_HALF_LIFE_DAYS = 60, 365
WORTH_OF_A_USE, USES_COUNTED = 0.05, 10
STALE_SCORE, STALE_DAYS = 0.1, 30


@dataclass(frozen=True)
class EmbeddedText:
    text: str
    vector: Vector | None


def embed(model: Embedder, texts: Sequence[str]) -> list[Vector | None]:
    """Return each text's vector, or None if the model cannot read it. Memories are not only about kinds of work."""
    return [None if vector is None else trades.built_in().centred(vector) for vector in model.embed(texts)]


def relevance(question: EmbeddedText, memory: EmbeddedText) -> float:
    if question.vector is not None and memory.vector is not None:
        closeness = float(question.vector @ memory.vector)
    else:
        asked = set(terms(question.text))
        closeness = QUOTED * len(asked.intersection(terms(memory.text))) / max(1, len(asked))
    is_quoted = len(question.text) > 2 and question.text.casefold() in memory.text.casefold()
    return max(closeness, QUOTED if is_quoted else 0)


def worth(importance: float, uses: int, idle_days: float, *, is_preference: bool) -> float:
    """Return a memory's score from 0 to 1, which rises with use and halves as the memory lies idle."""
    half_life = PREFERENCE_HALF_LIFE_DAYS if is_preference else HALF_LIFE_DAYS
    return min(1, importance + WORTH_OF_A_USE * min(uses, USES_COUNTED)) * float(0.5 ** (idle_days / half_life))


def is_stale(score: float, idle_days: float) -> bool:
    return score < STALE_SCORE and idle_days >= STALE_DAYS
