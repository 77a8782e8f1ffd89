"""The stored vectors of the built-in trades, which spare each start from embedding them. See tools/embed_trades.py."""

import hashlib
import json
from pathlib import Path

import numpy as np

from network.matching import catalogue
from network.matching.embedding import Embedder, Vector

STORED = Path(__file__).with_name("data") / "landmarks.npz"


def stored_for(model: Embedder) -> tuple[Vector, Vector] | None:
    """Return the vectors of the trades' names and descriptions, or None if they are for other trades or models."""
    (first,) = model.embed([catalogue.trades()[0].name])
    with np.load(STORED) as stored:
        names, descriptions = (stored[key].astype(np.float32) for key in ("names", "portraits"))
        is_current = stored["digest"] == digest() and first.shape == names[0].shape and first @ names[0] > 0.999
    return (names, descriptions) if is_current else None


def digest() -> str:
    return hashlib.sha256(json.dumps(catalogue.trades()).encode()).hexdigest()
