"""Features for a regression on text, which are hashed to the rows of its weights, so that it needs no vocabulary."""

import math
import zlib
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from network.matching.vectors import Vector


class Features(NamedTuple):
    rows: NDArray[np.intp]
    values: Vector


class Regression:
    """Stored weights that score each class against the first: from the features alone, or with the text's vector."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._alone, self._beside_vector, self._vector = (
                stored[name].astype(np.float32) for name in ("alone", "beside_vector", "vector")
            )

    def scores(self, features: Features, vector: Vector | None) -> Vector:
        if vector is None:
            return np.asarray(features.values @ self._alone[features.rows])
        return np.asarray(features.values @ self._beside_vector[features.rows] + vector @ self._vector)


def hashed(found: Mapping[str, float], buckets: int) -> Features:
    rows = [zlib.crc32(name.encode(errors="replace")) % buckets for name in found]
    return Features(np.array(rows), np.array(list(found.values()), dtype=np.float32))


def phrases(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise([".", *words]))]


def group(kind: str, names: Iterable[str], length: float, fewest: int) -> dict[str, float]:
    """Return the distinct names as a vector of this length, or a shorter vector if there are under `fewest`."""
    distinct = [f"{kind} {name}" for name in dict.fromkeys(names)]
    return dict.fromkeys(distinct, length / math.sqrt(max(len(distinct), fewest)))
