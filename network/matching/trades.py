"""Compares lines by how near each is to the built-in trades, which serve as landmarks.

Two lines can be near in meaning and still be different trades: "Android app" and "iPhone app", "contract review" and
"code review". What tells them apart is that each is nearer still to another landmark.
"""

import numpy as np

from network.matching import catalogue, landmarks
from network.matching.embedding import Embedder, Vector, unit

SPREAD = 0.07  # how far behind the nearest landmark another can be and still count as its own
SOFTNESS = 0.1


class Trades:
    def __init__(self, model: Embedder) -> None:
        if vectors := landmarks.stored_for(model):
            self._names, descriptions = vectors
        else:  # the descriptions would add seconds to every start
            self._names = descriptions = np.stack(model.embed([trade.name for trade in catalogue.trades()]))
        centre = descriptions.mean(axis=0)
        self._any_work, self._descriptions = unit(centre), unit(descriptions - centre)

    def compare(self, needs: Vector, offers: Vector) -> list[Vector]:
        """Return three features for each pair of need and offer, using the trades' names.

        They are: how alike the two lines' trades are, the need's cosine with the offer's own trades, and the need's
        cosine with the nearest other trade.
        """
        of_needs, of_offers = needs @ self._names.T, offers @ self._names.T
        is_own = of_offers >= of_offers.max(axis=1, keepdims=True) - SPREAD
        own, other = (np.where(which, of_needs[:, None], 0).max(axis=2) for which in (is_own, ~is_own))
        return [unit(np.exp(of_needs / SOFTNESS)) @ unit(np.exp(of_offers / SOFTNESS)).T, own, other]

    def nearness(self, vectors: Vector) -> Vector:
        """Return a column for each trade: the dot product with its description, which blends all its text."""
        return vectors @ self._descriptions.T

    def subjects(self, vectors: Vector) -> Vector:
        """Return the vectors without the component that all talk of work has in common."""
        return unit(vectors - np.outer(vectors @ self._any_work, self._any_work))
