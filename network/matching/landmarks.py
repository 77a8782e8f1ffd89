"""The trades' vectors for one model, stored for a quick start. To renew: python -m network.matching.landmarks MODEL

A trade's portrait blends its name, its jargon and its buyers' problems.
"""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np

from network.matching import catalogue, embedding
from network.matching.embedding import Embedder, Vector, unit

STORED = Path(__file__).with_name("data") / "landmarks.npz"
PROBLEMS_WEIGHT = 2


def stored_for(model: Embedder) -> tuple[Vector, Vector] | None:
    """The names and portraits, if they are of these trades and this model, under whatever name it was loaded."""
    (first,) = model.embed([catalogue.trades()[0].name])
    with np.load(STORED) as stored:
        names, portraits = (stored[key].astype(np.float32) for key in ("names", "portraits"))
        is_current = stored["digest"] == _digest() and first.shape == names[0].shape and first @ names[0] > 0.999
    return (names, portraits) if is_current else None


def store(model: Embedder) -> None:
    trades = catalogue.trades()
    names = np.stack(model.embed([trade.name for trade in trades]))
    jargon = np.stack(model.embed([f"{trade.name}: {trade.jargon}" for trade in trades]))
    problems = unit(np.stack([np.sum(model.embed(trade.problems), axis=0) for trade in trades]))
    portraits = unit(names + jargon + PROBLEMS_WEIGHT * problems)
    np.savez(STORED, names=names.astype(np.float16), portraits=portraits.astype(np.float16), digest=_digest())


def _digest() -> str:
    return hashlib.sha256(json.dumps(catalogue.trades()).encode()).hexdigest()


if __name__ == "__main__":
    model = embedding.load(sys.argv[1]) if len(sys.argv) == 2 else None
    store(model or sys.exit("Name one model that is on this machine."))
