"""Fits the weights in network/matching/scoring.py: python -m benchmarks.calibration [MODEL]

It uses the posts set aside for fitting, and every other need of the pairs. Each set of posts is also scored by weights
fitted on the others, and the rest of the pairs test the weights that the product has now.
"""

import json
import sys
from pathlib import Path

import numpy as np

from benchmarks.database import MODEL
from network.matching import embedding, leads
from network.matching.index import EmbeddedLine, LineIndex
from network.matching.requests import request_in
from network.matching.scoring import CARDS, POSTS
from network.matching.trades import Trades

SETS = [f"posts_for_fitting_{number}" for number in (1, 2, 3, 4)]
OWN_TRADES_WITHIN, UNLISTED_WEIGHT = 0.3, 0.3


def read(name):
    return list(map(json.loads, (Path(__file__).with_name("data") / f"{name}.jsonl").read_text("utf-8").splitlines()))


def fit(cases, start=(1.0,)):
    """Logistic regression by Newton's method. A case has figures, a truth and a weight, and counts by its best pair."""
    figures, truth, counts = zip(*cases, strict=True)
    pairs = [np.insert(each.reshape(-1, each.shape[-1]), 0, 1, axis=1) for each in figures]
    weights = np.zeros(pairs[0].shape[1])
    weights[1 : 1 + len(start)] = start
    for _ in range(8):
        best = np.array([each[np.argmax(each @ weights)] for each in pairs])
        weights = np.zeros_like(weights)
        for _ in range(25):
            chance = 1 / (1 + np.exp(-best @ weights))
            curvature = best.T * (chance * (1 - chance) * counts) @ best + 0.01 * np.eye(len(weights))
            weights -= np.linalg.solve(curvature, best.T @ ((chance - truth) * counts) + 0.01 * weights)
    return tuple(weights.round(1).tolist())


def by_meaning(index, scale, cases):
    return [(scale.meaning_of(index, needs, offers), fits, 1) for needs, offers, fits in cases]


def by_words(index, scale, cases):
    return [
        (np.array([[scale.share_of(index.vocabulary, need, offer)] for need in needs for offer in offers]), fits, 1)
        for needs, offers, fits in cases
    ]


def as_if_unlisted(index, wants, offers, fits):
    """The case without the card's own trades, since every card for fitting is of a built-in trade."""
    post = leads.read_posts(index.trades, wants, np.stack([line.vector for line in wants]))
    card = leads.read_cards(index.trades, offers, np.stack([line.vector for line in offers]))
    others = card.nearness.max(axis=0) <= card.nearness.max() - OWN_TRADES_WITHIN
    figures = leads.figures(*(each._replace(nearness=each.nearness[:, others]) for each in (post, card)))
    return np.stack(figures, axis=-1), fits, UNLISTED_WEIGHT


def post_cases(lines, name):
    header, *posts = read(name)
    cards = {card: lines(offers) for card, offers in header["cards"].items()}
    asking = [(lines(asked.wants), post) for post in posts if (asked := request_in(post["title"], post["text"]))]
    return [(wants, cards[card], card in post["fits"]) for wants, post in asking for card in cards]


def pair_cases(lines, rows):
    made = [(lines([row["need"]]), lines(row["fits"] + row["misses"])) for row in rows]
    return [
        (need, [offer], need is theirs and at < 2)
        for row, (need, _) in enumerate(made)
        for column, (theirs, offers) in enumerate(made)
        for at, offer in enumerate(offers)
        if (row - column) % 5 == 0
    ]


def report(name, scores, truth, floor):
    scores, truth = np.array(scores), np.array(truth)
    shown = scores >= floor
    print(f"{name}: {truth[shown].sum()} of {shown.sum()} shown fit, of {truth.sum()} that do")
    for low, high in ((0.1, floor), (floor, 0.8), (0.8, 1.01)):
        within = (scores >= low) & (scores < high)
        print(f"  scored from {low}: {truth[within].sum()} of {within.sum()} fit")


def calibrate_posts(index, sets):
    plain = {name: by_meaning(index, POSTS, cases) for name, cases in sets.items()}
    both = {name: plain[name] + [as_if_unlisted(index, *case) for case in cases] for name, cases in sets.items()}

    def fit_without(left_out):
        return fit([case for name in sets if name != left_out for case in both[name]], POSTS.by_meaning[1:])

    print("POSTS", fit_without(None), fit([case for cases in sets.values() for case in by_words(index, POSTS, cases)]))
    for name, cases in plain.items():
        base, *weights = fit_without(name)
        scores = [1 / (1 + np.exp(-base - (figures @ weights).max())) for figures, *_ in cases]
        report(f"{name}, left out", scores, [fits for _, fits, _ in cases], POSTS.floor)


def main(model):
    index = LineIndex()
    index.trades = Trades(model)

    def lines(texts):
        made = [EmbeddedLine.of(*each) for each in zip(texts, model.embed(texts), strict=True)]
        for line in made:
            index.vocabulary.count(line.terms, 1)
        return made

    calibrate_posts(index, {name: post_cases(lines, name) for name in SETS})
    _, *pairs = read("pairs")
    fitting, held_out = pair_cases(lines, pairs[::2]), pair_cases(lines, pairs[1::2])
    print("CARDS", fit(by_meaning(index, CARDS, fitting)), fit(by_words(index, CARDS, fitting)))
    scores = [CARDS.scores(index, needs, offers).max() for needs, offers, _ in held_out]
    report("Held-out pairs", scores, [fits for *_, fits in held_out], CARDS.floor)


if __name__ == "__main__":
    main(embedding.load(sys.argv[1] if len(sys.argv) > 1 else MODEL))
