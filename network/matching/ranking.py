"""Ranks who suits whom. Embeddings cannot tell a need from an offer, so the direction comes from the card's fields."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from network.matching import scoring
from network.matching.index import EmbeddedLine, LineIndex, LineStore
from network.matching.scoring import CARDS, POSTS, Scale

PARTNERS_PER_RUN = 100
CARDS_PER_POST = 500
DOCUMENTS_PER_BATCH = 100
CANDIDATE_WORDS_WEIGHT = 0.2
WORTH_SCORING = 0.2  # between cards; an indirect buyer can be further than that from the offer that suits
SEARCH_CANDIDATES = 1000
SEARCH_WORDS_WEIGHT = 0.75
WORTH_A_SEARCH_RESULT = 0.35


@dataclass(frozen=True)
class Fit:
    need: EmbeddedLine
    offer: EmbeddedLine
    score: float
    is_mutual: bool = False


def cards_for_card(index: LineIndex, card: int, also_try: Iterable[int] = ()) -> dict[int, Fit]:
    """Return each matching card's best pair of lines, with a bonus if each card has what the other needs."""
    needs, offers = index.needs.lines_of(card), index.offers.lines_of(card)
    others = {
        *also_try,
        *_candidates(index, needs, index.offers, PARTNERS_PER_RUN),
        *_candidates(index, offers, index.needs, PARTNERS_PER_RUN),
    }
    taken = _best_fits(index, needs, index.offers, others - {card}, CARDS)
    given = _best_fits(index, offers, index.needs, others - {card}, CARDS)
    fits = taken | given
    for other in taken.keys() & given.keys():
        lesser, better = sorted((taken[other], given[other]), key=lambda fit: (fit.score, fit.need.id))
        fits[other] = replace(better, score=scoring.with_bonus(better.score, lesser.score), is_mutual=True)
    return fits


def posts_for_card(index: LineIndex, card: int, also_try: Iterable[int] = ()) -> dict[int, Fit]:
    offers = index.offers.lines_of(card)
    posts = {*also_try, *_candidates(index, offers, index.posts, PARTNERS_PER_RUN, least=0)}
    return _best_fits(index, offers, index.posts, posts, POSTS)


def cards_for_post(index: LineIndex, post: int, also_try: Iterable[int] = ()) -> dict[int, Fit]:
    wants = index.posts.lines_of(post)
    cards = {*also_try, *_candidates(index, wants, index.offers, CARDS_PER_POST, least=0)}
    return _best_fits(index, wants, index.offers, cards, POSTS)


def search(index: LineIndex, query: EmbeddedLine) -> dict[int, float]:
    """Score cards by their best line: its cosine, plus its BM25 as a share of the highest BM25."""
    stores = (index.offers, index.needs, index.about)
    compared = [store.compare([query])[0] for store in stores]
    damping = index.vocabulary.damping
    words = [each.shared * damping(store.lengths) for store, each in zip(stores, compared, strict=True)]
    most_words = max(float(scores.max(initial=0)) for scores in words) or 1
    best: dict[int, float] = {}
    for store, each, bm25 in zip(stores, compared, words, strict=True):
        meaning = np.nan_to_num(each.meaning)
        scores = (meaning + SEARCH_WORDS_WEIGHT * bm25 / most_words) * ((bm25 > 0) | (meaning >= WORTH_A_SEARCH_RESULT))
        for slot in _top(scores, SEARCH_CANDIDATES):
            card = store.line_at(slot).document
            best[card] = max(best.get(card, 0), float(scores[slot]))
    return {card: best[card] for card in sorted(best, key=lambda card: (-best[card], -card))[:SEARCH_CANDIDATES]}


def _candidates(
    index: LineIndex, lines: Sequence[EmbeddedLine], store: LineStore, count: int, least: float = WORTH_SCORING
) -> Iterator[int]:
    """Return the ids of the cards or posts with the nearest lines, as candidates for full scoring."""
    estimates = np.zeros(len(store.lengths), dtype=np.float32)
    for line, each in zip(lines, store.compare(lines), strict=True):
        words = each.shared * (CANDIDATE_WORDS_WEIGHT / (index.vocabulary.weight(line.terms) or 1))
        estimates = np.maximum(estimates, np.where(each.meaning >= least, each.meaning, 0) + words)
    return islice(dict.fromkeys(store.line_at(slot).document for slot in _top(estimates, 4 * count)), count)


def _top(scores: NDArray[np.floating], count: int) -> list[int]:
    """Return the slots with the highest scores above zero, best first."""
    slots = np.flatnonzero(scores > 0)
    if len(slots) > count:
        slots = slots[np.argpartition(-scores[slots], count)[:count]]
    return [int(slot) for slot in slots[np.argsort(-scores[slots], kind="stable")]]


def _best_fits(
    index: LineIndex, own: list[EmbeddedLine], store: LineStore, documents: set[int], scale: Scale
) -> dict[int, Fit]:
    """Return each document's best fit with one of the `own` lines. A fit below the scale's floor is left out."""
    theirs = [lines for document in sorted(documents) if (lines := store.lines_of(document))] if own else []
    own_are_needs, fits = store is index.offers, dict[int, Fit]()
    for start in range(0, len(theirs), DOCUMENTS_PER_BATCH):
        batch = [line for lines in theirs[start : start + DOCUMENTS_PER_BATCH] for line in lines]
        needs, offers = (own, batch) if own_are_needs else (batch, own)
        scores = scale.scores(index, needs, offers)
        for row, column in np.argwhere(scores >= scale.floor):
            fit = Fit(needs[row], offers[column], round(float(scores[row, column]), 3))
            document = (fit.offer if own_are_needs else fit.need).document
            if document not in fits or fit.score > fits[document].score:
                fits[document] = fit
    return fits
