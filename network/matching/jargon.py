"""Links a text's words to trades. A small model does not know that "a VPAT" means an accessibility audit."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import cache

import numpy as np

from network.matching import catalogue, stance
from network.matching.embedding import Vector
from network.matching.words import terms

POST_WEIGHT = 0.5  # a word's use in an example post, against its use by a trade


class Jargon:
    def __init__(self) -> None:
        uses = [Counter(terms(" ".join([name, jargon, *problems]))) for name, jargon, problems in catalogue.trades()]
        in_trades = Counter(word for used in uses for word in used)
        # Words such as "budget" and "remote" belong to few trades, but are in posts about any.
        in_posts = Counter(word for _, text in stance.examples() for word in set(terms(text)))
        self._rarest = math.log(len(uses))
        self._rarities = {
            word: max(0, self._rarest - math.log(1 + in_trades[word] + POST_WEIGHT * in_posts[word]))
            for word in in_trades | in_posts
        }
        self._rows = {word: row for row, word in enumerate(in_trades)}
        self._weights = np.zeros((len(in_trades), len(uses)), dtype=np.float32)
        for column, used in enumerate(uses):
            for word, count in used.items():
                self._weights[self._rows[word], column] = math.log1p(count) * self.rarity(word)
        # One length for all: a trade that is described more fully should not count each word for less.
        self._weights /= math.sqrt(np.vdot(self._weights, self._weights) / len(uses))

    def rarity(self, word: str) -> float:
        return self._rarities.get(word, self._rarest)

    def nearness(self, words: Mapping[str, float]) -> Vector:
        """Return a score for each trade: how much the weighted words belong to it."""
        known = [word for word in words if word in self._rows]
        weights = np.array([words[word] for word in known], dtype=np.float32)
        return weights @ self._weights[[self._rows[word] for word in known]]


@cache
def built_in() -> Jargon:
    return Jargon()
