"""Fits the weights in network/matching/scoring.py: python -m tests.benchmarks.calibration FILE [MODEL]

It uses the posts set aside for fitting, and every other need of the pairs. The rest of the pairs test the weights that
the product has now. FILE has real hiring posts of software firms, as a `text` on each line: they count as misses
for the cards of other trades, since real posts say much that is beside the point.
"""

import json
import sys
from pathlib import Path

import numpy as np

from network.matching import embedding, scoring
from network.matching.index import Line, LineIndex
from network.matching.requests import request_in
from network.matching.trades import Trades
from tests.benchmarks.database import MODEL

REAL_POSTS = 250
OTHER_TRADES = ("german", "books", "trademark", "podcast", "furniture", "maths")


def read(name):
    return list(map(json.loads, (Path(__file__).with_name("data") / f"{name}.jsonl").read_text("utf-8").splitlines()))


def fit(cases):
    """Logistic regression by Newton's method. A case counts by its best pair of lines, as in the product."""
    weights, truth = np.array([0.0, 1.0] + [0.0] * (cases[0][0].shape[-1] - 1)), np.array([fits for _, fits in cases])
    pairs = [np.insert(features.reshape(-1, features.shape[-1]), 0, 1, axis=1) for features, _ in cases]
    for _ in range(8):
        best = np.array([each[np.argmax(each @ weights)] for each in pairs])
        weights = np.zeros_like(weights)
        for _ in range(25):
            chance = 1 / (1 + np.exp(-best @ weights))
            curvature = best.T * (chance * (1 - chance)) @ best + 0.01 * np.eye(len(weights))
            weights -= np.linalg.solve(curvature, best.T @ (chance - truth) + 0.01 * weights)
    return tuple(weights.round(1).tolist())


def main(real, model):
    index = LineIndex()
    index.trades = Trades(model)

    def lines(texts):
        made = [Line.of(*each) for each in zip(texts, model.embed(texts), strict=True)]
        for line in made:
            index.vocabulary.count(line.terms, 1)
        return made

    def pair_cases(rows):
        made = [(lines([row["need"]]), lines(row["fits"] + row["misses"])) for row in rows]
        return [
            (need, [offer], need is theirs and at < 2)
            for row, (need, _) in enumerate(made)
            for column, (theirs, offers) in enumerate(made)
            for at, offer in enumerate(offers)
            if (row - column) % 5 == 0
        ]

    post_cases = []
    for number in (3, 2, 1):  # the last has the cards of OTHER_TRADES
        header, *posts = read(f"posts_for_fitting_{number}")
        cards = {name: lines(offers) for name, offers in header["cards"].items()}
        asking = [(lines(asked.wants), post) for post in posts if (asked := request_in(post["title"], post["text"]))]
        post_cases += [(wants, cards[name], name in post["fits"]) for wants, post in asking for name in cards]
    texts = [json.loads(line)["text"] for line in real.read_text("utf-8-sig").splitlines()[:REAL_POSTS]]
    hiring = [lines(asked.wants) for text in texts if (asked := request_in("", text))]
    post_cases += [(wants, cards[name], False) for wants in hiring for name in OTHER_TRADES]
    _, *pairs = read("pairs")
    for name, scale, cases in (("CARDS", scoring.CARDS, pair_cases(pairs[::2])), ("POSTS", scoring.POSTS, post_cases)):
        by_meaning = [(scoring.meaning_of(index, needs, offers), fits) for needs, offers, fits in cases]
        by_words = [
            (np.array([[scale.share_of(index.vocabulary, need, offer)] for need in needs for offer in offers]), fits)
            for needs, offers, fits in cases
        ]
        print(name, fit(by_meaning), fit(by_words))

    held_out = pair_cases(pairs[1::2])
    scores = np.array([scoring.CARDS.scores(index, needs, offers).max() for needs, offers, _ in held_out])
    truth = np.array([fits for *_, fits in held_out])
    shown = scores >= scoring.FLOOR
    print(f"Held-out pairs: {truth[shown].sum()} of {shown.sum()} shown fit, of {truth.sum()} that do")
    for low, high in ((0.1, 0.5), (0.5, 0.8), (0.8, 1.01)):
        within = (scores >= low) & (scores < high)
        print(f"  scored from {low}: {truth[within].sum()} of {within.sum()} fit")


if __name__ == "__main__":
    main(Path(sys.argv[1]), embedding.load(sys.argv[2] if len(sys.argv) > 2 else MODEL))
