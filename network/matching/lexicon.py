"""How rare each term is, and which trades use it. A small model does not know that "a VPAT" is an accessibility audit.

The counts come from the built-in trades' examples and not from the network's cards, so a score never drifts as others
publish, and "für" is a common word from the first day. tools/fit_trades.py stores them.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from network.matching.vectors import Vector

STORED = Path(__file__).with_name("data") / "lexicon.npz"
GENERAL_WEIGHT = 0.5  # a term's use in text about any work, against its use by a trade
LEAST_RARITY = 0.3
UNSEEN_USES = 2  # assumed beside the counted ones, so that one use does not tie a term to a trade
SHARE_WEIGHT = 0.07  # of a trade's share of a term's uses, beside how often it uses the term
SHORTEST_PART, LONGEST_PART = 5, 20
OWNED = 0.5  # the share of a term's uses at which it is wholly a trade's own

Bag = Mapping[str, float]  # weighted terms, as a vector of unit length


class Lexicon:
    """A sparse table with a row for each term and a column for each trade."""

    def __init__(self) -> None:
        with np.load(STORED) as stored:
            self._rows = {term: row for row, term in enumerate(stored["terms"].tobytes().decode().split("\n"))}
            in_trades, in_general = stored["in_trades"].astype(int), stored["in_general"].astype(np.float32)
            self._columns, uses = stored["trades"].astype(np.intp), stored["uses"].astype(np.float32)
        self._trades, self._starts = int(self._columns.max()) + 1, np.append(0, np.cumsum(in_trades))
        row_of_use = np.repeat(np.arange(len(in_trades)), in_trades)
        rarities = np.log(self._trades / (1 + in_trades + GENERAL_WEIGHT * in_general))
        self._rarities = np.maximum(rarities, LEAST_RARITY)
        self._weights = np.log1p(uses) * self._rarities[row_of_use]
        # One length for all: a trade that is described more fully should not count each term for less.
        self._weights /= math.sqrt(self._weights @ self._weights / self._trades)
        all_uses = np.bincount(row_of_use, uses, len(in_trades)) + GENERAL_WEIGHT * in_general + UNSEEN_USES
        self._weights += SHARE_WEIGHT * uses / all_uses[row_of_use]
        most_uses = np.zeros(len(in_trades), dtype=np.float32)
        np.maximum.at(most_uses, row_of_use, uses)
        self._ties = uses / most_uses[row_of_use] * np.minimum(most_uses / all_uses / OWNED, 1)[row_of_use]

    def rarity(self, term: str) -> float:
        """Return a term's inverse document frequency, where each trade is a document."""
        row = self._rows.get(term)
        return math.log(self._trades) if row is None else float(self._rarities[row])

    def bag(self, terms: Mapping[str, float]) -> Bag:
        weights = {term: weight * self.rarity(term) for term, weight in terms.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def nearness(self, bags: Sequence[Bag]) -> Vector:
        """Return a row for each bag and a column for each trade: how much the bag's terms belong to the trade."""
        nearness = np.zeros((len(bags), self._trades), dtype=np.float32)
        for row, bag in zip(nearness, bags, strict=True):
            for term, weight in bag.items():
                for span in map(self._span, [term] if term in self._rows else self._known_parts(term)):
                    row[self._columns[span]] += weight * self._weights[span]
        return nearness

    def ties(self, terms: Iterable[str]) -> Vector:
        """Return, for each trade, how plainly any one of the terms names it, from 0 to 1: "Django" does."""
        ties = np.zeros(self._trades, dtype=np.float32)
        for span in map(self._span, terms):
            ties[self._columns[span]] = np.maximum(ties[self._columns[span]], self._ties[span])
        return ties

    def _known_parts(self, term: str) -> list[str]:
        """Return an unknown term's longest known start and end, since it may be a compound or have an inflection."""
        shortest = SHORTEST_PART if term < "\u2e80" else 2  # a Chinese or Korean character is like several letters
        lengths = range(min(len(term) - 1, LONGEST_PART), shortest - 1, -1)
        starts, ends = ([term[:length] for length in lengths], [term[-length:] for length in lengths])
        return [part for parts in (starts, ends) for part in [each for each in parts if each in self._rows][:1]]

    def _span(self, term: str) -> slice:
        row = self._rows.get(term)
        return slice(0) if row is None else slice(self._starts[row], self._starts[row + 1])


@cache
def built_in() -> Lexicon:
    return Lexicon()


def overlap(rows: Sequence[Bag], columns: Sequence[Bag]) -> Vector:
    """Return the dot product of each pair of bags."""
    shared = sorted(set().union(*rows) & set().union(*columns))
    places = {term: place for place, term in enumerate(shared)}
    first, second = (np.zeros((len(bags), len(shared)), dtype=np.float32) for bags in (rows, columns))
    for matrix, bags in ((first, rows), (second, columns)):
        for row, bag in zip(matrix, bags, strict=True):
            for term in bag.keys() & places.keys():
                row[places[term]] = bag[term]
    return first @ second.T
