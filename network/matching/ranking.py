"""How well an offer meets a need. Embeddings cannot tell the two apart, so direction comes from the card's fields."""

from collections.abc import Iterable
from dataclasses import dataclass

from network.matching.index import Line, LineIndex

NEED, OFFER = "need", "offer"
ALL_ROLES = ("headline", OFFER, NEED, "topic")
CANDIDATES_PER_LINE = 50
SEARCH_CANDIDATES = 400

WORDS_WEIGHT = 0.6
CLOSE_IN_MEANING, RELATED_IN_MEANING = 0.45, 0.25
MOST_WORDS, SOME_WORDS = 0.7, 0.3
WORTH_A_SEARCH_RESULT = 0.35


@dataclass(frozen=True)
class Fit:
    need: Line
    offer: Line
    score: float


def fits_for(index: LineIndex, card: int, also_try: Iterable[int] = ()) -> dict[int, Fit]:
    """By other card, the pair of lines that fits best, in either direction. No match beats a bad one."""
    others = set(also_try)
    for role, opposite in ((NEED, OFFER), (OFFER, NEED)):
        for line in index.lines_of(card, role):
            others.update(found.card for found in index.candidates(line, [opposite], CANDIDATES_PER_LINE))
    best = {}
    for other in others - {card}:
        if fits := [*_fits(index, card, other), *_fits(index, other, card)]:
            best[other] = max(fits, key=lambda fit: fit.score)
    return best


def search(index: LineIndex, query: Line) -> list[int]:
    """Cards, best first."""
    best: dict[int, float] = {}
    for line in index.candidates(query, ALL_ROLES, SEARCH_CANDIDATES):
        meaning, words = _cosine(query, line), index.coverage(query, line)
        if words or (meaning or 0) >= WORTH_A_SEARCH_RESULT:
            best[line.card] = max(best.get(line.card, 0), _blend(meaning, words))
    return sorted(best, key=lambda card: (-best[card], -card))


def _fits(index: LineIndex, seeker: int, provider: int) -> Iterable[Fit]:
    offers = index.lines_of(provider, OFFER)
    for need in index.lines_of(seeker, NEED):
        for offer in offers:
            meaning, words = _cosine(need, offer), index.coverage(need, offer)
            if _is_good_enough(meaning, words):
                yield Fit(need, offer, round(_blend(meaning, words), 3))


def _cosine(first: Line, second: Line) -> float | None:
    if first.vector is None or second.vector is None:
        return None
    return min(1.0, max(0.0, float(first.vector @ second.vector)))


def _is_good_enough(meaning: float | None, words: float) -> bool:
    if meaning is None:
        return words >= SOME_WORDS
    return meaning >= CLOSE_IN_MEANING or (meaning >= RELATED_IN_MEANING and words >= MOST_WORDS)


def _blend(meaning: float | None, words: float) -> float:
    """Words close part of the gap that meaning leaves. Squared, because one shared word already lifts the cosine."""
    if meaning is None:
        return WORDS_WEIGHT * words
    return meaning + (1 - meaning) * WORDS_WEIGHT * words**2
