"""Compares a post's passages with a card's offers, both directly and by the trades that each is about."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from network.matching import emphasis, jargon
from network.matching.embedding import Vector, unit
from network.matching.index import EmbeddedLine
from network.matching.trades import Trades

JARGON_WEIGHT = 3
POST_CONTEXT, CARD_CONTEXT = 0.3, 0.7  # what the other lines of a post or card count for, beside a line's own 1
RELATED = (0.1, 0.4)  # the cosines between which two offers go from unrelated to the same trade
KNOWN = (0.7, 1.2)  # the nearness between which an offer goes from no built-in trade to plainly one
POST_SOFTNESS, OFFER_SOFTNESS = 0.08, 0.12


class LineFeatures(NamedTuple):
    """The features of some lines, each blended with the other lines of its post or card."""

    subjects: Vector
    words: list[dict[str, float]]
    nearness: Vector  # to each trade


def compare(
    trades: Trades, passages: Sequence[EmbeddedLine], offers: Sequence[EmbeddedLine], vectors: Vector
) -> list[Vector]:
    """Return six features for each pair of passage and offer. `vectors` has the passages' rows, then the offers'."""
    asked, offered = vectors[: len(passages)], vectors[len(passages) :]
    return figures(read_posts(trades, passages, asked), read_cards(trades, offers, offered))


def read_posts(trades: Trades, passages: Sequence[EmbeddedLine], vectors: Vector) -> LineFeatures:
    return _read(trades, passages, vectors, [emphasis.of(line.text) for line in passages], _one_subject)


def read_cards(trades: Trades, offers: Sequence[EmbeddedLine], vectors: Vector) -> LineFeatures:
    return _read(trades, offers, vectors, [dict.fromkeys(line.terms, 1) for line in offers], _related)


def figures(posts: LineFeatures, cards: LineFeatures) -> list[Vector]:
    """Return three features for offers of a built-in trade, and three for others, whose nearest trade would mislead."""
    nearest = posts.nearness.max(axis=1, keepdims=True)
    chances = np.exp((posts.nearness - nearest) / POST_SOFTNESS)
    own = np.exp((cards.nearness - cards.nearness.max(axis=1, keepdims=True)) / OFFER_SOFTNESS)
    share = np.log(chances @ own.T / chances.sum(axis=1, keepdims=True) + 1e-9)
    known = np.broadcast_to(_ramp(cards.nearness.max(axis=1), *KNOWN), share.shape)
    cosine, words = posts.subjects @ cards.subjects.T, _overlap(posts.words, cards.words)
    return [known, known * cosine, known * share, (1 - known) * cosine, (1 - known) * words, (1 - known) * nearest]


def _read(
    trades: Trades,
    lines: Sequence[EmbeddedLine],
    vectors: Vector,
    words: Sequence[Mapping[str, float]],
    context: Callable[[Vector], Vector],
) -> LineFeatures:
    subjects, blends, bags = trades.subjects(vectors), [], []
    for _, group in groupby(range(len(lines)), key=lambda at: lines[at].document):
        rows = list(group)
        shares = context(subjects[rows])
        np.fill_diagonal(shares, 1)
        blends.append(shares @ vectors[rows])
        bags += [_bag([words[row] for row in rows], each) for each in shares.tolist()]
    blended = unit(np.concatenate(blends))
    by_words = np.stack([jargon.built_in().nearness(bag) for bag in bags])
    return LineFeatures(trades.subjects(blended), bags, trades.nearness(blended) + JARGON_WEIGHT * by_words)


def _one_subject(subjects: Vector) -> Vector:
    return np.full((len(subjects), len(subjects)), POST_CONTEXT, dtype=np.float32)


def _related(subjects: Vector) -> Vector:
    """Return how much each offer blends into each other. A card may offer unrelated things, which stay apart."""
    return CARD_CONTEXT * _ramp(subjects @ subjects.T, *RELATED)


def _bag(lines: Sequence[Mapping[str, float]], shares: Sequence[float]) -> dict[str, float]:
    """Return the words of the lines, weighted by rarity, as a vector of unit length."""
    bag: dict[str, float] = {}
    rarity = jargon.built_in().rarity
    for words, share in zip(lines, shares, strict=True):
        if share:
            bag |= {word: max(bag.get(word, 0), share * weight * rarity(word)) for word, weight in words.items()}
    length = math.hypot(*bag.values()) or 1
    return {word: weight / length for word, weight in bag.items()}


def _overlap(rows: list[dict[str, float]], columns: list[dict[str, float]]) -> Vector:
    shared = sorted(set().union(*rows) & set().union(*columns))
    first, second = (
        np.array([[bag.get(word, 0) for word in shared] for bag in bags], dtype=np.float32) for bags in (rows, columns)
    )
    return first @ second.T


def _ramp(values: Vector, low: float, high: float) -> Vector:
    return np.clip((values - low) / (high - low), 0, 1)
