"""Compares the lines of posts with offers: by meaning, by the trades that each is about, and by named skills."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from network.matching import lexicon, trades
from network.matching.lines import Line, Part, vectors_of
from network.matching.vectors import Vector
from network.matching.words import names, terms

CONTEXT = {Part.PASSAGE: 0.6, Part.ROLE: 0.1, Part.SKILL: 0.1}  # what the whole post counts for, beside a line's own 1
CARD_CONTEXT = 0.7  # the same for each related offer on a card
RELATED = (0.1, 0.4)  # the cosines between which two offers go from unrelated to the same trade
NAMED_COSINE = 0.65  # usual between an offer and a line that is about its skill alone
SAME_FIELD = (0.4, 0.65)  # the cosines between which two fields of work go from unrelated to one


def by_meaning(wants: Sequence[Line], offers: Sequence[Line]) -> list[Vector]:
    """Return the features of each pair of lines, once for each `Part`, with zeros for the parts that a line is not."""
    reader, words = trades.built_in(), lexicon.built_in()
    asked_bags, offered_bags = [line.bag for line in wants], [line.bag for line in offers]
    asked, offered = vectors_of(wants), vectors_of(offers)
    asked_trades = trades.chances(_in_context(wants, reader.nearness(asked, asked_bags)))
    offered_trades = trades.chances(_with_related(offers, offered, reader.nearness(offered, offered_bags)))
    named = [names(line.text) for line in wants]
    named_terms = [dict.fromkeys(terms(" ".join(each)), 1.0) for each in named]
    cosine, shared = asked @ offered.T, lexicon.overlap(asked_bags, offered_bags)
    unlisted = 1 - offered_trades.max(axis=1)  # for such an offer, the nearest built-in trade would mislead
    parts = np.array([[line.part] for line in wants])
    field = _field_of_post(wants, reader.fields(asked_trades) @ reader.fields(offered_trades).T)
    names_trade = np.stack(list(map(words.ties, asked_bags))) @ offered_trades.T
    shares_name = np.minimum(lexicon.overlap(named_terms, offered_bags), 1)
    # One name in a long list of tools hardly moves the line's vector, so the line counts as being about it.
    is_named = _ramp(names_trade, 0.6, 0.9) * _ramp(shares_name, 0.4, 0.7) * _ramp(field, *SAME_FIELD)
    cosine = np.maximum(cosine, is_named - (1 - NAMED_COSINE))
    features = [
        np.ones_like(cosine),
        *trades.agreement(asked_trades, offered_trades),
        cosine,
        shared,
        unlisted * cosine,
        unlisted * shared,
        names_trade,
        np.stack(list(map(words.ties, named))) @ offered_trades.T,  # with a word that is written as a name
        shares_name,
        # A programmer's duties may be all about solar panels. A role counts whatever the other roles are.
        (_ramp(field, *SAME_FIELD) - 1) * (parts == Part.SKILL),
    ]
    return [(parts == part) * feature for part in Part for feature in features]


def by_words(wants: Sequence[Line], offers: Sequence[Line]) -> list[Vector]:
    """Return how much of each offer's wording each line has. A post says much else, so that is not held against it."""
    squared = [{term: weight**2 for term, weight in offer.bag.items()} for offer in offers]
    share = lexicon.overlap([dict.fromkeys(line.bag, 1) for line in wants], squared)
    return [np.ones_like(share), share]


def _in_context(lines: Sequence[Line], nearness: Vector) -> Vector:
    """Blend each line's nearness to the trades with that of its whole post."""
    whole = np.empty_like(nearness)
    for rows in _by_document(lines):
        whole[rows] = nearness[rows].mean(axis=0)
    context = np.array([[CONTEXT[Part(line.part)]] for line in lines], dtype=np.float32)
    return np.asarray((nearness + context * whole) / (1 + context / 2), dtype=np.float32)


def _with_related(offers: Sequence[Line], vectors: Vector, nearness: Vector) -> Vector:
    """Blend each offer's nearness with that of its card's related offers. A card may also offer unrelated things."""
    blended = np.empty_like(nearness)
    for rows in _by_document(offers):
        shares = CARD_CONTEXT * _ramp(vectors[rows] @ vectors[rows].T, *RELATED)
        np.fill_diagonal(shares, 1)
        blended[rows] = shares @ nearness[rows] / shares.sum(axis=1, keepdims=True)
    return blended


def _field_of_post(lines: Sequence[Line], cosines: Vector) -> Vector:
    """Return how near each offer's field is to that of each line's post: half by its nearest role, half by all."""
    field = np.empty_like(cosines)
    for rows in _by_document(lines):
        whole, roles = cosines[rows].mean(axis=0), [row for row in rows if lines[row].part == Part.ROLE]
        field[rows] = (whole + cosines[roles].max(axis=0)) / 2 if roles else whole
    return field


def _by_document(lines: Sequence[Line]) -> list[list[int]]:
    rows = defaultdict(list)
    for row, line in enumerate(lines):
        rows[line.document].append(row)
    return list(rows.values())


def _ramp(values: Vector, low: float, high: float) -> Vector:
    return np.clip((values - low) / (high - low), 0, 1)
