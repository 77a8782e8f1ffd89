"""Turns similarity into the chance that a lead fits. benchmarks/calibration.py fits the weights."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from network.matching import leads, lexicon, trades
from network.matching.lines import Line, vectors_of
from network.matching.vectors import Vector

MUTUAL_BONUS = 0.5  # of what the better direction leaves, times the other's score
ALIKE_FROM, ALIKE_FULLY = 0.5, 0.9
MOST_LOWERING = 0.5


@dataclass(frozen=True)
class Regression:
    """A logistic regression. `features` returns matrices with a row for each need and a column for each offer."""

    features: Callable[[Sequence[Line], Sequence[Line]], list[Vector]]
    weights: tuple[float, ...]

    def scores(self, needs: Sequence[Line], offers: Sequence[Line]) -> Vector:
        weighted = zip(self.weights, self.features(needs, offers), strict=True)
        return np.asarray(1 / (1 + np.exp(-sum(weight * feature for weight, feature in weighted))))


@dataclass(frozen=True)
class Scale:
    by_meaning: Regression
    by_words: Regression
    floor: float  # the least score of a match

    def scores(self, needs: Sequence[Line], offers: Sequence[Line]) -> Vector:
        """Return a row for each need and a column for each offer. A line with no vector is scored by its words."""
        scores = self.by_words.scores(needs, offers)
        rows, columns = ([at for at, line in enumerate(side) if line.vector is not None] for side in (needs, offers))
        if rows and columns:
            embedded = [needs[at] for at in rows], [offers[at] for at in columns]
            scores[np.ix_(rows, columns)] = self.by_meaning.scores(*embedded)
        return scores


def _cards_by_meaning(needs: Sequence[Line], offers: Sequence[Line]) -> list[Vector]:
    asked, offered = vectors_of(needs), vectors_of(offers)
    asked_trades, offered_trades = (
        trades.chances_of(lines, trades.built_in().nearness(vectors, [line.bag for line in lines]))
        for vectors, lines in ((asked, needs), (offered, offers))
    )
    ones, shared = _cards_by_words(needs, offers)
    unlisted = 1 - np.sqrt(np.outer(asked_trades.max(axis=1), offered_trades.max(axis=1)))
    return [ones, *trades.agreement(asked_trades, offered_trades), asked @ offered.T, unlisted * shared]


def _cards_by_words(needs: Sequence[Line], offers: Sequence[Line]) -> list[Vector]:
    share = lexicon.overlap([line.bag for line in needs], [line.bag for line in offers])
    return [np.ones_like(share), share]


_PASSAGE = (-0.5, 0.41, 0.81, 3.18, 5.9, 0, 7.23, 1.69, 0.19, 0.01, 0)
_ROLE = (-6.35, 1.51, 0.22, 8.15, 0.64, 2.17, 8.63, 1.05, 0.17, 0, 0)
_SKILL = (-5.95, 0, 0, 5.2, 0.14, 0, 0, 2.95, 0.9, 1.91, 3.13)

CARDS = Scale(
    by_meaning=Regression(_cards_by_meaning, (0.17, 0, 0.85, 4.53, 5.3)),
    by_words=Regression(_cards_by_words, (-3.34, 11.51)),
    floor=0.5,
)
POSTS = Scale(
    by_meaning=Regression(leads.by_meaning, (*_PASSAGE, *_ROLE, *_SKILL)),
    by_words=Regression(leads.by_words, (-5.19, 6.79)),
    floor=0.7,
)


def digest() -> str:
    """Return a short hash of the weights, by which matches that an earlier release scored are noticed."""
    weights = [(scale.by_meaning.weights, scale.by_words.weights, scale.floor) for scale in (CARDS, POSTS)]
    return f"{zlib.crc32(repr(weights).encode()):08x}"


def with_bonus(better: float, lesser: float) -> float:
    return round(better + (1 - better) * MUTUAL_BONUS * lesser, 3)


def lowered(score: float, line: Line, dismissed: list[Line]) -> float:
    """Lower the score by up to a half, the more the lead's line resembles a line that its reader has dismissed."""
    most = max((likeness(line, other) for other in dismissed), default=0)
    extent = min(1, max(0, (most - ALIKE_FROM) / (ALIKE_FULLY - ALIKE_FROM)))
    return round(score * (1 - MOST_LOWERING * extent), 3)


def likeness(first: Line, second: Line) -> float:
    """Return the cosine of two lines' vectors, or of their words if either has no vector."""
    if first.vector is not None and second.vector is not None:
        return float(first.vector @ second.vector)
    return sum(weight * second.bag.get(term, 0) for term, weight in first.bag.items())
