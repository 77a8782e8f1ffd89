"""Rebuilds network/matching/data/stances.npz after a change to stance.py's features, cues.py or stances.tsv:

python -m tools.fit_stance_weights Xenova/all-MiniLM-L6-v2
"""

import hashlib
import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from network.matching import embedding, stance
from network.matching.embedding import Embedder, Vector

VECTOR_WEIGHT = 3
GRAIN = 2**-8  # rounded weights compress well


def store(model: Embedder) -> None:
    """Fit and save two sets of weights: for the features alone, and for the features beside the model's vectors."""
    labels, texts = zip(*stance.examples(), strict=True)
    posts = [stance.read(text) for text in texts]
    rows = [stance.features(post) for post in posts]
    vectors = np.stack(model.embed([post.plain[: stance.LONGEST] for post in posts]))
    fitted = (fit(labels, rows, vectors[:, :0])[0], *fit(labels, rows, vectors))
    alone, beside, vector = ((np.round(each / GRAIN) * GRAIN).astype(np.float16) for each in fitted)
    (probe,) = model.embed([stance.PROBE])
    np.savez_compressed(stance.STORED, alone=alone, beside_vector=beside, vector=vector, probe=probe, digest=digest())


def digest() -> str:
    """Return a hash of the examples and of every 20th one's features, by which a test notices stale weights."""
    examples = stance.examples()
    rows = [stance.features(stance.read(text)) for _, text in examples[::20]]
    figures = [(indices.tolist(), values.tolist()) for indices, values in rows]
    return hashlib.sha256(repr((examples, figures)).encode()).hexdigest()


def fit(labels: Sequence[str], rows: Sequence[tuple[NDArray[np.intp], Vector]], vectors: Vector) -> list[Vector]:
    """Return the weights of the features and of the vectors, for "offers" and "reports" relative to "asks"."""
    from scipy import sparse  # slow to import, and the tests need only `digest`
    from sklearn.linear_model import LogisticRegression

    hashed = sparse.vstack([sparse.coo_array((values, (0 * at, at)), (1, stance.BUCKETS)) for at, values in rows])
    regression = LogisticRegression(fit_intercept=False, tol=1e-6, max_iter=1000)
    asks, *others = regression.fit(sparse.hstack([hashed, VECTOR_WEIGHT * vectors], dtype=float), labels).coef_
    weights = (np.array(others) - asks).T
    return [weights[: stance.BUCKETS], VECTOR_WEIGHT * weights[stance.BUCKETS :]]


if __name__ == "__main__":
    model = embedding.load(sys.argv[1]) if len(sys.argv) == 2 else None
    store(model or sys.exit("Name one model that is on this machine."))
