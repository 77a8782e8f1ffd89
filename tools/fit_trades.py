"""Rebuilds network/matching/data/lexicon.npz and trades.npz from tools/data/: python -m tools.fit_trades

Every server then embeds its lines again. Refit the scores afterwards, with benchmarks/calibration.py.
"""

import sys
from collections import Counter, defaultdict

import numpy as np

from network.matching import embedding, lexicon, model_files, trades
from network.matching.vectors import Vector, unit
from network.matching.words import names, terms
from tools import examples
from tools.examples import TradeExample

KEYWORD_WEIGHT = 0.3
SHRINKAGE = 0.1


def store_lexicon(rows: list[TradeExample]) -> None:
    """Count each term's and each name's uses by every trade, and in text that could be about any work."""
    uses: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for row in rows:
        named = names(f" {row.text}" if row.is_keyword else row.text) if row.language == "en" else []
        for term in {*terms(row.text), *named}:
            uses[term][row.trade] += 1
    # Words such as "budget" and "Remote" belong to few trades, but are in posts about any.
    general = [text for _, text in examples.of_stances()]
    general += [text for advert in examples.of_adverts() for label, text in advert if label == "terms"]
    in_general = Counter(term for text in general for term in {*terms(text), *names(text)})
    vocabulary = sorted({*uses, *in_general})
    np.savez_compressed(
        lexicon.STORED,
        terms=np.frombuffer("\n".join(vocabulary).encode(), dtype=np.uint8),
        in_trades=np.array([len(uses[term]) for term in vocabulary], dtype=np.uint16),
        in_general=np.array([in_general[term] for term in vocabulary], dtype=np.uint16),
        trades=np.array([trade for term in vocabulary for trade in uses[term]], dtype=np.uint16),
        uses=np.array([count for term in vocabulary for count in uses[term].values()], dtype=np.uint16),
    )


def store_projection(rows: list[TradeExample], vectors: Vector) -> None:
    """Fit a linear discriminant analysis, with each direction scaled by how well it tells the trades apart."""
    from sklearn.decomposition import PCA

    labels = np.array([row.trade for row in rows])
    weights = np.array([KEYWORD_WEIGHT if row.is_keyword else 1 for row in rows], dtype=np.float32)
    membership = (labels == np.arange(labels.max() + 1)[:, None]) * weights
    mean = np.average(vectors, axis=0, weights=weights)
    means = membership @ (vectors - mean) / membership.sum(axis=1, keepdims=True)
    spread, directions = np.linalg.eigh(np.cov((vectors - mean - means[labels]).T, aweights=weights))
    whitening = directions / np.sqrt(spread + SHRINKAGE * spread.mean())
    between = PCA(svd_solver="full").fit(means @ whitening)
    scales = np.sqrt(between.explained_variance_ / (between.explained_variance_ + between.explained_variance_.mean()))
    projection = (whitening @ between.components_.T * scales)[:, : trades.DIMENSIONS]
    centres = unit(membership @ unit((vectors - mean) @ projection))
    halves = {"projection": projection.astype(np.float16), "centres": centres.astype(np.float16)}
    np.savez(trades.STORED, mean=mean, digest=digest(), **halves)


def digest() -> str:
    rows = examples.of_trades()
    sample = [(terms(row.text), names(row.text)) for row in rows[::200] if row.language == "en"]
    pull = trades.WORDS_WEIGHT, trades.PULL, trades.PULL_SOFTNESS, lexicon.SHARE_WEIGHT
    return examples.digest(model_files.REVISION, rows, examples.of_stances(), examples.of_adverts(), sample, pull)


if __name__ == "__main__":
    model = embedding.load(model_files.NAME) or sys.exit("Start the server once, so that it downloads the model.")
    written = examples.of_trades()
    store_lexicon(written)
    store_projection(written, np.stack(model.embed_any([row.text for row in written])))
