"""Rebuilds network/matching/data/landmarks.npz after a change to trades.tsv: python -m tools.embed_trades MODEL"""

import sys

import numpy as np

from network.matching import catalogue, embedding, landmarks
from network.matching.embedding import Embedder, unit

PROBLEMS_WEIGHT = 2


def store(model: Embedder) -> None:
    """Save two vectors for each trade: its name, and a description that blends name, jargon and buyers' problems."""
    trades = catalogue.trades()
    names = np.stack(model.embed([trade.name for trade in trades]))
    jargon = np.stack(model.embed([f"{trade.name}: {trade.jargon}" for trade in trades]))
    problems = unit(np.stack([np.sum(model.embed(trade.problems), axis=0) for trade in trades]))
    descriptions = unit(names + jargon + PROBLEMS_WEIGHT * problems).astype(np.float16)
    np.savez(landmarks.STORED, names=names.astype(np.float16), portraits=descriptions, digest=landmarks.digest())


if __name__ == "__main__":
    model = embedding.load(sys.argv[1]) if len(sys.argv) == 2 else None
    store(model or sys.exit("Name one model that is on this machine."))
