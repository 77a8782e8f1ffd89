"""Fits the weights of stance.py. After a change to its features, cues or examples, run:

python -m tools.fit_stance_weights Xenova/all-MiniLM-L6-v2
"""

import hashlib
import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from network.matching import embedding, stance
from network.matching.embedding import Embedder, Vector

Row = tuple[NDArray[np.intp], Vector]

STANCES = ("asks", "offers", "reports")
VECTOR_WEIGHT = 3
STEPS = 60
GRAIN = 2**-8  # rounded weights compress well


def store(model: Embedder) -> None:
    labels, texts = zip(*stance.examples(), strict=True)
    readings = [stance.read(text) for text in texts]
    rows = [stance.features(reading) for reading in readings]
    vectors = np.stack(model.embed([reading.plain[: stance.LONGEST] for reading in readings]))
    fitted = (fit(labels, rows, vectors[:, :0])[0], *fit(labels, rows, vectors))
    alone, beside, vector = ((np.round(each / GRAIN) * GRAIN).astype(np.float16) for each in fitted)
    (probe,) = model.embed([stance.PROBE])
    np.savez_compressed(stance.STORED, alone=alone, beside_vector=beside, vector=vector, probe=probe, digest=digest())


def digest() -> str:
    """Of the examples, and of the features of some."""
    examples = stance.examples()
    rows = [stance.features(stance.read(text)) for _, text in examples[::20]]
    figures = [(places.tolist(), values.tolist()) for places, values in rows]
    return hashlib.sha256(repr((examples, figures)).encode()).hexdigest()


def fit(labels: Sequence[str], rows: Sequence[Row], vectors: Vector) -> tuple[Vector, Vector]:
    """The weights of the features and of the vectors, by softmax regression with conjugate gradients."""
    places, values = map(np.concatenate, zip(*rows, strict=True))
    owners = np.repeat(np.arange(len(rows)), [len(each) for each, _ in rows])
    dense = VECTOR_WEIGHT * vectors.T
    truth = np.array([[label == each for label in labels] for each in STANCES])
    weights, direction, previous = np.zeros((3, len(STANCES), stance.PLACES + len(dense)))
    scores: NDArray[np.float64] = np.zeros(truth.shape)
    for _ in range(STEPS):
        chances = np.exp(scores - np.logaddexp.reduce(scores))
        errors = chances - truth
        by_place = [np.bincount(places, values * each[owners], stance.PLACES) for each in errors]
        slope = np.hstack([by_place, errors @ dense.T]) + weights
        kept = max(0, float(np.vdot(slope, slope - previous) / np.vdot(previous, previous))) if previous.any() else 0
        direction, previous = kept * direction - slope, slope
        change = np.array([np.bincount(owners, values * each[places]) for each in direction], dtype=float)
        change += direction[:, stance.PLACES :] @ dense
        curve = (chances * (change - (chances * change).sum(axis=0)) ** 2).sum() + np.vdot(direction, direction)
        step = -np.vdot(slope, direction) / curve
        weights += step * direction
        scores += step * change
    above_asking = (weights[1:] - weights[0]).T.astype(np.float32)
    return above_asking[: stance.PLACES], VECTOR_WEIGHT * above_asking[stance.PLACES :]


if __name__ == "__main__":
    model = embedding.load(sys.argv[1]) if len(sys.argv) == 2 else None
    store(model or sys.exit("Name one model that is on this machine."))
