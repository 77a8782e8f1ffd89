"""Some hundreds of kinds of work, as landmarks.

Two lines can be near in meaning and still be different trades: "Android app" and "iPhone app", "contract review" and
"code review". What tells them apart is that each is nearer still to another landmark.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from network.matching.embedding import Embedder, Vector
from network.matching.words import terms

JARGON_WEIGHT = 5
SPREAD = 0.07  # how far behind the nearest landmark another can be and still count as its own
SOFTNESS = 0.1


def jargon_by_name() -> dict[str, str]:
    lines = Path(__file__).with_name("trades.tsv").read_text("utf-8").splitlines()
    return {name: jargon for name, _, jargon in (line.partition("\t") for line in lines)}


class Trades:
    def __init__(self, model: Embedder) -> None:
        trades = jargon_by_name()
        self._vectors = np.stack(model.embed(list(trades)))
        self._using: defaultdict[str, list[int]] = defaultdict(list)
        for trade, texts in enumerate(trades.items()):
            for term in set(terms(" ".join(texts))):
                self._using[term].append(trade)

    def compare(self, needs: Vector, offers: Vector, words_of_needs: Sequence[Sequence[str]]) -> list[Vector]:
        """Four figures for each need and offer.

        They are how alike the two lean to the trades; the need's cosine with the offer's own trades, and with the
        nearest other one; and how much of the jargon of the offer's trade the need uses.
        """
        of_needs, of_offers = needs @ self._vectors.T, offers @ self._vectors.T
        is_own = of_offers >= of_offers.max(axis=1, keepdims=True) - SPREAD
        own, other = (np.where(which, of_needs[:, None], 0).max(axis=2) for which in (is_own, ~is_own))
        jargon = np.stack(list(map(self._jargon_in, words_of_needs)))[:, of_offers.argmax(axis=1)]
        return [_leaning(of_needs) @ _leaning(of_offers).T, own, other, jargon]

    def _jargon_in(self, words: Sequence[str]) -> Vector:
        """A word counts for less the more trades use it."""
        used = np.zeros(len(self._vectors), dtype=np.float32)
        for word in words:
            if trades := self._using.get(word):
                used[trades] += JARGON_WEIGHT / math.sqrt(1 + len(trades))
        return np.log1p(used)


def _leaning(cosines: Vector) -> Vector:
    weights = np.exp(cosines / SOFTNESS)
    return np.asarray(weights / np.linalg.norm(weights, axis=1, keepdims=True))
