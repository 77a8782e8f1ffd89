"""Turns similarity into the probability that a lead fits. docs/measurements.md says how the weights were fitted."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from network.matching import leads
from network.matching.embedding import Vector
from network.matching.index import EmbeddedLine, LineIndex, Scores, Vocabulary
from network.matching.trades import Trades

MUTUAL_BONUS = 0.5  # of what the better direction leaves, times the other's score
ALIKE_FROM, ALIKE_FULLY = 0.5, 0.9
MOST_LOWERING = 0.5


@dataclass(frozen=True)
class Scale:
    """The weights of two logistic regressions: one on meaning, and one on words for a server with no model."""

    compare: Callable[[Trades, Sequence[EmbeddedLine], Sequence[EmbeddedLine], Vector], list[Vector]]
    by_meaning: tuple[float, ...]  # the intercept, then a weight for each feature of `compare`
    by_words: tuple[float, float]  # the intercept, then the weight of `share_of`
    is_lopsided: bool  # a post says much else, so the words in common are measured against the offer's alone
    floor: float  # the least score of a match

    def scores(self, index: LineIndex, needs: Sequence[EmbeddedLine], offers: Sequence[EmbeddedLine]) -> Scores:
        """Return a row for each need and a column for each offer. The lines of one card or post must be adjacent."""
        if index.trades is None:
            shares = [[self.share_of(index.vocabulary, need, offer) for offer in offers] for need in needs]
            odds = self.by_words[0] + self.by_words[1] * np.array(shares)
        else:  # a line with no vector yet fits nothing; it is scored once it has been embedded
            base, *weights = self.by_meaning
            odds = np.nan_to_num(base + self.meaning_of(index, needs, offers) @ np.array(weights), nan=-50)
        return np.asarray(1 / (1 + np.exp(-odds)), dtype=np.float32)

    def meaning_of(self, index: LineIndex, needs: Sequence[EmbeddedLine], offers: Sequence[EmbeddedLine]) -> Scores:
        """Return the features of each pair, with NaN where a line has no vector."""
        figures = np.full((len(needs), len(offers), len(self.by_meaning) - 1), np.nan, dtype=np.float32)
        rows, columns = ([at for at, line in enumerate(side) if line.vector is not None] for side in (needs, offers))
        if rows and columns and index.trades is not None:
            vectors = np.stack([line.vector for line in (*needs, *offers) if line.vector is not None])
            compared = self.compare(index.trades, [needs[at] for at in rows], [offers[at] for at in columns], vectors)
            figures[np.ix_(rows, columns)] = np.stack(compared, axis=-1)
        return figures

    def share_of(self, vocabulary: Vocabulary, need: EmbeddedLine, offer: EmbeddedLine) -> float:
        """Return the share of the two lines' words, weighted by rarity, that they have in common."""
        if not (shared := [term for term in offer.terms if term in need.terms]):
            return 0.0
        whole = vocabulary.weight(offer.terms)
        if not self.is_lopsided:
            whole = math.sqrt(whole * vocabulary.weight(need.terms))
        return vocabulary.weight(shared) / whole


def _between_cards(
    trades: Trades, needs: Sequence[EmbeddedLine], _: Sequence[EmbeddedLine], vectors: Vector
) -> list[Vector]:
    asked, offered = vectors[: len(needs)], vectors[len(needs) :]
    return [asked @ offered.T, *trades.compare(asked, offered)]


CARDS = Scale(_between_cards, (-7.9, 8.4, 7.3, 3.2, -1.6), (-3.4, 9.3), is_lopsided=False, floor=0.5)
POSTS = Scale(leads.compare, (0.9, 2.2, 3.0, 1.4, 22.1, 8.6, -12.5), (-4.0, 9.7), is_lopsided=True, floor=0.7)


def with_bonus(better: float, lesser: float) -> float:
    return round(better + (1 - better) * MUTUAL_BONUS * lesser, 3)


def lowered(score: float, line: EmbeddedLine, dismissed: list[EmbeddedLine]) -> float:
    """Lower the score by up to a half, the more the lead's line resembles a line that its reader has dismissed."""
    likeness = max((_likeness(line, other) for other in dismissed), default=0)
    extent = min(1, max(0, (likeness - ALIKE_FROM) / (ALIKE_FULLY - ALIKE_FROM)))
    return round(score * (1 - MOST_LOWERING * extent), 3)


def _likeness(first: EmbeddedLine, second: EmbeddedLine) -> float:
    if first.vector is not None and second.vector is not None:
        return float(first.vector @ second.vector)
    return len(set(first.terms) & set(second.terms)) / (math.sqrt(len(first.terms) * len(second.terms)) or 1)
