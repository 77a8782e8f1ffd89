"""Fits the weights in network/matching/scoring.py: python -m benchmarks.calibration HIRING_POSTS

HIRING_POSTS is the file of real posts that benchmarks/leads.py describes. Nothing that is held out is read.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.database import download_model
from benchmarks.examples import SOFTWARE_CARDS, hiring_posts, read, rounds
from network.matching import trades
from network.matching.lines import Line, Part
from network.matching.requests import request_in
from network.matching.scoring import CARDS, POSTS

# A score is the chance of a fit at these odds: for every 4 offers that fit a need, 1 is close but wrong and 75 are
# from other fields. The sets have four or five times as many of each, so those count for less.
NEAR_WEIGHT, OTHER_WEIGHT = 0.25, 0.2
# The hiring posts' cards are mostly for software, and a network's are not. So a lead for another field counts more.
OTHER_FIELD_WEIGHT = 6
PLAIN_GROUPS, PLAIN_WEIGHT = slice(8, None), 5  # those whose needs name the trade
PENALTY = 0.05


def fit(cases, start):
    """Return the weights of a logistic regression. A case has features, a truth and a weight, and its best pair counts.

    Only an intercept may be negative, or texts that are more alike than any example could score lower.
    """
    pairs, truth, counts = (list(each) for each in zip(*cases, strict=True))
    weights, signs = np.array(start, dtype=float), np.where(truth, 1, -1)
    is_intercept = np.isin(np.concatenate(pairs), (0, 1)).all(axis=0) & np.concatenate(pairs).any(axis=0)
    for _ in range(6):
        best = np.array([each[np.argmax(each @ weights)] for each in pairs]) * signs[:, None]

        def loss(weights, best=best):
            margins = best @ weights
            value = counts @ np.logaddexp(0, -margins) + PENALTY * weights @ weights
            return value, 2 * PENALTY * weights - (counts * expit(-margins)) @ best

        weights = minimize(loss, weights, jac=True, bounds=[(None if free else 0, None) for free in is_intercept]).x
    return tuple(weights.round(2).tolist())


def lines(model, texts, parts=(), document=None):
    """Return the lines of one document or, if none is named, of a document each."""
    vectors = trades.embed(model, texts, parts) if model else [None] * len(texts)
    return [
        Line(text, vectors[at], 0, at if document is None else document, parts[at] if parts else "")
        for at, text in enumerate(texts)
    ]


def groups_of_needs(*, with_unreadable):
    """Return groups of needs, each with its offers. An offer fits (True), is unrelated (False) or is close (None)."""
    groups = [
        [(row["need"], {row["fit"]: True, row["near"]: None, row["unrelated"]: False}) for row in rows]
        for rows in rounds("needs_for_fitting")
    ]
    pairs, unreadable = read("pairs")[1::2], read("needs_unreadable")[1::2]
    groups.append([(row["need"], dict.fromkeys(row["fits"], True) | dict.fromkeys(row["misses"])) for row in pairs])
    return groups + [[(row["need"], {row["fit"]: True}) for row in unreadable]] * with_unreadable


def card_cases(regression, model, groups, part=""):
    """Yield each need with its own offers, and with the fitting and unrelated offers of the rest of its group."""
    for group in groups:
        written = [(need, text, fits) for need, offered in group for text, fits in offered.items()]
        needs = readable(lines(model, [need for need, _ in group], [part] * len(group)), model)
        offers = readable(lines(model, [text for _, text, _ in written]), model)
        features = np.stack(regression.features(needs, offers), axis=-1)
        columns = {offer.text: column for column, offer in enumerate(offers)}
        for need, row in zip(needs, features, strict=True):
            for owner, text, fits in (each for each in written if each[1] in columns):
                if owner == need.text and fits is not False:
                    yield row[None, columns[text]], bool(fits), 1 if fits else NEAR_WEIGHT
                elif fits is not None:
                    yield row[None, columns[text]], False, OTHER_WEIGHT


def readable(found, model):
    return [line for line in found if line.vector is not None or model is None]


def post_cases(regression, model, cards, posts):
    """Yield every pair of a card and a post that is read as asking."""
    offers = [(name, line) for card, name in enumerate(cards) for line in lines(model, cards[name], document=card)]
    other_fields = list(cards)[SOFTWARE_CARDS:]
    names = np.array([name for name, _ in offers])
    for post in posts:
        request = request_in(post["title"], post["text"], model)
        if wants := request and readable(lines(model, list(request.wants), list(request.wants.values()), 0), model):
            features = np.stack(regression.features(wants, [line for _, line in offers]), axis=-1)
            for name in cards:
                fits = name in post["fits"]
                weight = OTHER_FIELD_WEIGHT if name in other_fields and not fits else 1
                yield features[:, names == name].reshape(-1, features.shape[-1]), fits, weight


def main(real_posts):
    sets = [(heading["cards"], posts) for heading, *posts in (read(f"posts_for_fitting_{n}") for n in range(1, 9))]
    sets.append(hiring_posts(real_posts, held_out=False))
    for method, model in (("by_meaning", download_model()), ("by_words", None)):
        cards, posts = getattr(CARDS, method), getattr(POSTS, method)
        groups = groups_of_needs(with_unreadable=model is None)
        print(f"CARDS.{method}", fit(list(card_cases(cards, model, groups)), cards.weights))
        cases = [case for each in sets for case in post_cases(posts, model, *each)]
        if model:  # the posts have few roles outside software, so plain needs stand in for them
            plain = card_cases(posts, model, groups[PLAIN_GROUPS], Part.ROLE)
            cases += [(features, fits, PLAIN_WEIGHT * weight) for features, fits, weight in plain]
        print(f"POSTS.{method}", fit(cases, posts.weights))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
