"""Ranks who suits whom. Embeddings cannot tell a need from an offer, so the direction comes from the card's fields."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, zip_longest

import numpy as np

from network.matching import lexicon, scoring
from network.matching.index import Hit, Kind, LineIndex
from network.matching.lines import Line
from network.matching.scoring import Scale

LEAST_DEPTH, MOST_DEPTH = 50, 6400  # how many hits are asked for with each line
TERMS_LOOKED_UP = 10  # of each line, the rarest
WORTH_SCORING = 0.15  # the least cosine of a candidate
DOCUMENTS_PER_BATCH = 100
SEARCH_DEPTH = 100
SEARCH_WORDS_WEIGHT = 0.25
WORTH_A_SEARCH_RESULT = 0.35
K1, B, USUAL_TERMS = 1.2, 0.75, 4  # BM25's constants

Filter = Callable[[list[int]], Collection[int]]  # returns those of some cards that may be shown


@dataclass(frozen=True)
class Fit:
    need: Line
    offer: Line
    score: float
    is_mutual: bool = False


def candidates(index: LineIndex, lines: Sequence[Line], kind: Kind, count: int, shown: Filter = set) -> set[int]:
    """Return the `count` documents nearest to the lines, and as many again if some of those may not be shown now."""
    for hits in _ever_deeper(index, lines, [kind], max(LEAST_DEPTH, count // max(1, len(lines)))):
        nearest = list(dict.fromkeys(hit.document for hit in hits))[:MOST_DEPTH]
        may_show = shown(nearest)
        if len(may_show) >= count:
            break
    return {*nearest[:count], *[document for document in nearest if document in may_show][:count]}


def best_fits(needs: Sequence[Line], offers: Sequence[Line], scale: Scale, *, by_need: bool) -> dict[int, Fit]:
    """Return the best pair of lines for each document of the needs, or of the offers, unless it is below the floor."""
    theirs = [list(lines) for _, lines in groupby(needs if by_need else offers, key=lambda line: line.document)]
    fits: dict[int, Fit] = {}
    for start in range(0, len(theirs) if needs and offers else 0, DOCUMENTS_PER_BATCH):
        batch = list(chain(*theirs[start : start + DOCUMENTS_PER_BATCH]))
        rows, columns = (batch, offers) if by_need else (needs, batch)
        scores = scale.scores(rows, columns)
        for row, column in np.argwhere(scores >= scale.floor):
            fit = Fit(rows[row], columns[column], round(float(scores[row, column]), 3))
            document = (fit.need if by_need else fit.offer).document
            if document not in fits or fit.score > fits[document].score:
                fits[document] = fit
    return fits


def both_ways(taken: dict[int, Fit], given: dict[int, Fit]) -> dict[int, Fit]:
    """Return each card's better fit, with a bonus if each card has what the other needs."""
    fits = taken | given
    for other in taken.keys() & given.keys():
        lesser, better = sorted((taken[other], given[other]), key=lambda fit: (fit.score, fit.need.id))
        fits[other] = replace(better, score=scoring.with_bonus(better.score, lesser.score), is_mutual=True)
    return fits


def lines_to_search(index: LineIndex, query: Line, count: int, shown: Filter) -> list[int]:
    """Return the ids of the lines nearest to a query: enough to make `count` cards that may be shown, if there are."""
    for hits in _ever_deeper(index, [query], [Kind.OFFER, Kind.NEED, Kind.ABOUT], SEARCH_DEPTH):
        may_show = shown(list(dict.fromkeys(hit.document for hit in hits))[:MOST_DEPTH])
        if len(may_show) >= max(count, SEARCH_DEPTH):
            break
    return list(dict.fromkeys(hit.line for hit in hits if hit.document in may_show))[: 10 * SEARCH_DEPTH]


def search(query: Line, lines: Sequence[Line]) -> dict[int, float]:
    """Score cards by their best line: its cosine, plus its BM25 as a share of the highest BM25."""
    bags, rarities = [line.bag for line in lines], {term: lexicon.built_in().rarity(term) for term in query.bag}
    lengths = np.array([len(bag) for bag in bags]) / USUAL_TERMS
    bm25 = lexicon.overlap([rarities], [dict.fromkeys(bag, 1) for bag in bags])[0] / (1 + K1 * (1 - B + B * lengths))
    best: dict[int, float] = {}
    for line, words in zip(lines, (bm25 / (bm25.max(initial=0) or 1)).tolist(), strict=True):
        meaning = scoring.likeness(query, line)
        if words or meaning >= WORTH_A_SEARCH_RESULT:
            score = round(max(meaning, 0) + SEARCH_WORDS_WEIGHT * words, 4)
            best[line.document] = max(best.get(line.document, 0), score)
    return best


def _ever_deeper(index: LineIndex, lines: Sequence[Line], kinds: Sequence[Kind], depth: int) -> Iterator[list[Hit]]:
    """Yield ever more hits, until there are no more. Each line's best come first, so that none crowds out another."""
    vectors = [line.vector for line in lines if line.vector is not None]
    queries = [dict(sorted(line.bag.items(), key=lambda term: -term[1])[:TERMS_LOOKED_UP]) for line in lines]
    while True:
        lists = []
        for kind in kinds:
            lists += [
                [hit for hit in hits if hit.score >= WORTH_SCORING] for hits in index.nearest(kind, vectors, depth)
            ]
            lists += index.sharing_words(kind, queries, depth)
        yield [hit for hits in zip_longest(*lists) for hit in hits if hit]
        if depth >= MOST_DEPTH or all(len(hits) < depth for hits in lists):
            return
        depth = min(4 * depth, MOST_DEPTH)
