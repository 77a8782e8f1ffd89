"""Reads a line as being about work, with what was learned from examples of 405 trades. See tools/fit_trades.py.

The embedding model alone puts "contract review" near "code review", and any two requests in one language near each
other. Here its vectors are projected to the directions in which trades differ, which language and phrasing do not.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from network.matching import emphasis, lexicon
from network.matching.embedding import Embedder
from network.matching.lexicon import Bag
from network.matching.lines import Line, Part
from network.matching.vectors import Vector, softmax, unit

STORED = Path(__file__).with_name("data") / "trades.npz"
DIMENSIONS = 256
WORDS_WEIGHT = 5
PULL, PULL_SOFTNESS = 0.5, 0.2  # how far a line moves towards its likely trades, and how many of them count
SOFTNESS = 0.12
LISTED = 0.8  # what an item of a list counts for, beside the whole line


class Trades:
    def __init__(self) -> None:
        with np.load(STORED) as stored:
            self._mean, self._projection, self._centres = (
                stored[name].astype(np.float32) for name in ("mean", "projection", "centres")
            )
            self.digest = str(stored["digest"])

    def centred(self, vector: Vector) -> Vector:
        """Return the model's vector less what all texts have in common, so that unrelated ones have a cosine near 0."""
        return unit(vector - self._mean)

    def subjects(self, vectors: Vector, bags: Sequence[Bag]) -> Vector:
        """Turn the model's vectors into those that are stored and indexed, which take in the lines' jargon too."""
        projected = unit((vectors - self._mean) @ self._projection)
        likely = softmax(self.nearness(projected, bags) / PULL_SOFTNESS)
        return unit(projected + PULL * unit(likely @ self._centres))

    def fields(self, chances: Vector) -> Vector:
        """Return vectors of the lines' wider fields of work, in which all kinds of programming are near each other."""
        return unit(chances @ self._centres @ self._centres.T @ self._centres)

    def nearness(self, subjects: Vector, bags: Sequence[Bag]) -> Vector:
        """Return a row for each line and a column for each trade, by meaning and by words."""
        return np.asarray(subjects @ self._centres.T + WORDS_WEIGHT * lexicon.built_in().nearness(bags))


@cache
def built_in() -> Trades:
    return Trades()


def chances(nearness: Vector) -> Vector:
    """Return the chance that each line is about each trade."""
    return softmax(nearness / SOFTNESS)


def chances_of(lines: Sequence[Line], nearness: Vector) -> Vector:
    """Return the lines' `chances`. A line that lists several trades is about each of them."""
    found = chances(nearness)
    for row, line in zip(found, lines, strict=True):
        if line.vector is not None and (bags := line.listed):
            row[:] = np.maximum(row, LISTED * chances(built_in().nearness(line.vector[None], bags)).max(axis=0))
    return found


def agreement(needs: Vector, offers: Vector) -> list[Vector]:
    """Return, for each pair of `chances`, the chance that their trade is the same, and its logarithm."""
    same = needs @ offers.T
    return [same, np.log(same + 1e-5)]


def embed(model: Embedder, texts: Sequence[str], parts: Sequence[str] = ()) -> list[Vector | None]:
    """Return each line's subject, or None for a line that the model cannot read. The lines of posts have `parts`."""
    lines = [Line(text, part=parts[at] if parts else "") for at, text in enumerate(texts)]
    read = [emphasis.without_asides(line.text) if line.part == Part.PASSAGE else line.text for line in lines]
    vectors = {at: vector for at, vector in enumerate(model.embed(read)) if vector is not None}
    if vectors:
        bags = [lines[at].bag for at in vectors]
        vectors = dict(zip(vectors, built_in().subjects(np.stack(list(vectors.values())), bags), strict=True))
    return [vectors.get(at) for at in range(len(texts))]
