"""Rebuilds stances.npz and adverts.npz in network/matching/data/: python -m tools.fit_post_weights

Run it after a change to their examples in tools/data/, to cues.py, or to the features in stance.py or adverts.py.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from network.matching import adverts, embedding, model_files, stance
from network.matching.embedding import Embedder
from network.matching.hashing import Features
from network.matching.vectors import Vector
from tools import examples

VECTOR_WEIGHT = 8
GRAIN = 2**-8  # rounded weights compress well


class Example(NamedTuple):
    label: str
    text: str
    features: Features


def stances(every: int = 1) -> list[Example]:
    posts = [(label, stance.read(text)) for label, text in examples.of_stances()[::every]]
    return [Example(label, post.plain[: stance.LONGEST], stance.features(post)) for label, post in posts]


def pieces_of_adverts(every: int = 1) -> list[Example]:
    found = []
    for advert in examples.of_adverts()[::every]:
        pieces = [
            adverts.Piece(text[2:], text[0]) if text[0] in "|-" else adverts.Piece(text, "") for _, text in advert
        ]
        found += [Example(row[0], pieces[at].text, adverts.features(pieces, at)) for at, row in enumerate(advert)]
    return found


def store(path: Path, rows: list[Example], buckets: int, model: Embedder) -> None:
    """Fit and save two sets of weights: for the features alone, and for the features beside the model's vectors."""
    vectors = np.stack(model.embed_any([row.text for row in rows]))
    fitted = (fit(rows, buckets, vectors[:, :0])[0], *fit(rows, buckets, vectors))
    alone, beside, vector = ((np.round(each / GRAIN) * GRAIN).astype(np.float16) for each in fitted)
    np.savez_compressed(path, alone=alone, beside_vector=beside, vector=vector, digest=digest())


def digest() -> str:
    sample = [(row.features.rows.tolist(), row.features.values.tolist()) for row in stances(20) + pieces_of_adverts(20)]
    return examples.digest(model_files.REVISION, examples.of_stances(), examples.of_adverts(), sample)


def fit(rows: list[Example], buckets: int, vectors: Vector) -> list[Vector]:
    """Return the weights of the features and of the vectors, for each label relative to the first in the alphabet."""
    from scipy import sparse  # slow to import, and the tests need only `digest`
    from sklearn.linear_model import LogisticRegression

    labels, _, features = zip(*rows, strict=True)
    hashed = sparse.vstack([sparse.coo_array((values, (0 * at, at)), (1, buckets)) for at, values in features])
    regression = LogisticRegression(fit_intercept=False, tol=1e-6, max_iter=2000)
    first, *others = regression.fit(sparse.hstack([hashed, VECTOR_WEIGHT * vectors], dtype=float), labels).coef_
    weights = (np.array(others) - first).T
    return [weights[:buckets], VECTOR_WEIGHT * weights[buckets:]]


if __name__ == "__main__":
    loaded = embedding.load(model_files.NAME) or sys.exit("Start the server once, so that it downloads the model.")
    store(stance.STORED, stances(), stance.BUCKETS, loaded)
    store(adverts.STORED, pieces_of_adverts(), adverts.BUCKETS, loaded)
