"""From likeness to the chance that a lead fits. docs/discovery.md says how the weights were fitted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from network.matching.index import Line, LineIndex, Scores, Vocabulary

FLOOR = 0.5
MUTUAL_BONUS = 0.5  # of what the better direction leaves, times the other's score
ALIKE_FROM, ALIKE_FULLY = 0.5, 0.9
MOST_LOWERING = 0.5


@dataclass(frozen=True)
class Scale:
    """The weights of two logistic curves: one on meaning, and one on words for where there is no model."""

    by_meaning: tuple[float, ...]  # for 1 and the five of `meaning_of`
    by_words: tuple[float, float]  # for 1 and `share_of`
    is_lopsided: bool  # a post says much else, so the words in common are measured against the offer's alone

    def scores(self, index: LineIndex, needs: Sequence[Line], offers: Sequence[Line]) -> Scores:
        """A row for each need, and a column for each offer."""
        if index.trades is None:
            shares = [[self.share_of(index.vocabulary, need, offer) for offer in offers] for need in needs]
            odds = self.by_words[0] + self.by_words[1] * np.array(shares)
        else:  # a line with no vector yet fits nothing: it has a run of its own coming
            base, *weights = self.by_meaning
            odds = np.nan_to_num(base + meaning_of(index, needs, offers) @ np.array(weights), nan=-50)
        return np.asarray(1 / (1 + np.exp(-odds)), dtype=np.float32)

    def share_of(self, vocabulary: Vocabulary, need: Line, offer: Line) -> float:
        """How much of the lines' words, weighed by rarity, they have in common."""
        if not (shared := [term for term in offer.terms if term in need.terms]):
            return 0.0
        whole = vocabulary.weight(offer.terms)
        return vocabulary.weight(shared) / (
            whole if self.is_lopsided else math.sqrt(whole * vocabulary.weight(need.terms))
        )


CARDS = Scale((-8.9, 8.7, 8.1, 1.6, 0.4, 0.0), (-3.4, 9.3), is_lopsided=False)
POSTS = Scale((-2.8, 18.1, -0.9, 3.7, -15.1, 1.1), (-4.2, 9.2), is_lopsided=True)


def meaning_of(index: LineIndex, needs: Sequence[Line], offers: Sequence[Line]) -> Scores:
    """For each pair: its cosine, and how it lies among the trades. NaN where a line has no vector."""
    known = next((line.vector for line in (*needs, *offers) if line.vector is not None), None)
    if known is None or index.trades is None:
        return np.full((len(needs), len(offers), 5), np.nan, dtype=np.float32)
    vectors = np.stack([known * np.nan if line.vector is None else line.vector for line in (*needs, *offers)])
    asked, offered = vectors[: len(needs)], vectors[len(needs) :]
    return np.stack([asked @ offered.T, *index.trades.compare(asked, offered, [need.terms for need in needs])], axis=-1)


def with_bonus(better: float, lesser: float) -> float:
    return round(better + (1 - better) * MUTUAL_BONUS * lesser, 3)


def lowered(score: float, line: Line, dismissed: list[Line]) -> float:
    """By up to a half, the more that a lead's line is like one that its reader has dismissed."""
    likeness = max((_likeness(line, other) for other in dismissed), default=0)
    extent = min(1, max(0, (likeness - ALIKE_FROM) / (ALIKE_FULLY - ALIKE_FROM)))
    return round(score * (1 - MOST_LOWERING * extent), 3)


def _likeness(first: Line, second: Line) -> float:
    if first.vector is not None and second.vector is not None:
        return float(first.vector @ second.vector)
    return len(set(first.terms) & set(second.terms)) / (math.sqrt(len(first.terms) * len(second.terms)) or 1)
