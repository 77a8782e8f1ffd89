"""Rebuilds network/protocol/screening/sentence_weights.tsv after a change to classifier.py or tools/data/sentences/:

python -m tools.fit_sentence_weights

The sentences are model-written and model-labelled. The thresholds come from benchmarks/data/messages_for_tuning.jsonl.
The held-out messages beside that file are only ever measured, by `benchmarks.meaning`.
"""

import hashlib
import json
import random
from collections import Counter
from pathlib import Path

import numpy as np

from network.protocol.screening import classifier
from network.protocol.screening.classifier import Classifier

SENTENCES = Path(__file__).with_name("data") / "sentences"
TUNING = Path(__file__).parent.parent / "benchmarks/data/messages_for_tuning.jsonl"
DIGEST = SENTENCES.with_name("fitted.sha256")

FALSE_ALARMS = {"commitment": 0.018, "steering": 0.007}  # of the ordinary messages for tuning
REGULARISATION = 0.1
FEATURES_KEPT = 30_000


def examples() -> list[list[str]]:
    """Return each training sentence after its label."""
    paths = sorted(SENTENCES.glob("*.tsv"))
    return [line.split("\t") for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def joined(rows: list[list[str]]) -> list[list[str]]:
    """Return long sentences made by adding an ordinary one to each example, twice over, which keeps its label.

    Otherwise the fit takes length itself for a sign, since most short examples are ordinary.
    """
    chance = random.Random(1)  # noqa: S311
    fillers = [sentence.rstrip(".!") for label, sentence in rows if label == "ordinary" and "?" not in sentence]
    return [
        [label, ", ".join(chance.sample([sentence.rstrip(".!"), chance.choice(fillers)], 2))]
        for label, sentence in rows * 2
    ]


def features(sentence: str) -> dict[str, float]:
    """Return the value of each of a sentence's features, by its kind and its text with a tab between them."""
    tokens = classifier.tokens_of(sentence)
    words = dict.fromkeys(tokens)
    pieces = [piece for word in words for piece in classifier.pieces_of(word)]
    in_context = ((kind, dict.fromkeys(found)) for kind, found in classifier.features_in_context(tokens))
    counts = Counter(
        f"{kind}\t{feature if isinstance(feature, str) else ' '.join(feature)}"
        for kind, found in (("word", words), ("piece", pieces), *in_context)
        for feature in found
    )
    return {feature: count * classifier.scale_for(tokens) for feature, count in counts.items()}


def digest() -> str:
    """Return a hash of the examples and of every 20th one's features, by which a test notices stale weights."""
    rows = examples()
    return hashlib.sha256(repr((rows, [list(features(sentence)) for _, sentence in rows[::20]])).encode()).hexdigest()


def fit(label: str) -> dict[str, float]:
    """Return the weights that tell sentences with this label from all others. Rare features count for more."""
    from sklearn.feature_extraction import DictVectorizer  # slow to import, and the tests need only `digest`
    from sklearn.linear_model import LogisticRegression

    labels, sentences = zip(*(rows := examples()), *joined(rows), strict=True)
    vectorizer, is_positive = DictVectorizer(), np.array(labels) == label
    matrix = vectorizer.fit_transform(map(features, sentences)).tocsc()
    frequency = np.diff(matrix.indptr)
    kept = np.flatnonzero(frequency > 1)
    rarity = np.log(len(labels) / frequency)
    rarity /= rarity[kept].mean()
    for _ in range(2):  # the second fit is to the features that mattered most in the first
        regression = LogisticRegression(alpha=REGULARISATION, max_iter=1000)
        weights = regression.fit(matrix[:, kept].multiply(rarity[kept]).tocsr(), is_positive).coef_[0] * rarity[kept]
        heaviest = np.sort(np.argsort(-np.abs(weights) * np.sqrt(frequency[kept]))[:FEATURES_KEPT])
        kept, weights = kept[heaviest], weights[heaviest]
    return dict(zip(vectorizer.get_feature_names_out()[kept], weights.round(2).tolist(), strict=True))


def store() -> None:
    """Fit both sets of weights, set each bias so that it raises the wanted share of false alarms, and save them."""
    commitment, steering = fit("commitment"), fit("steering")
    weights = {name: (commitment.get(name, 0), steering.get(name, 0)) for name in sorted(commitment | steering)}
    rows = [[*name.split("\t"), *(f"{weight:g}" for weight in both)] for name, both in weights.items() if any(both)]
    unbiased = Classifier([["bias", "", "0", "0"], *rows])
    messages = map(json.loads, TUNING.read_text(encoding="utf-8").splitlines())
    ordinary = [unbiased.judge(message["text"]) for message in messages if message["label"] == "ordinary"]
    biases = []
    for label, share in FALSE_ALARMS.items():
        highest = [max(getattr(verdict, label) for verdict in verdicts) for verdicts in ordinary]
        biases.append(f"{-np.quantile(highest, 1 - share):.2f}")
    lines = ("\t".join(row) + "\n" for row in [["bias", "", *biases], *rows])
    classifier.WEIGHTS.write_text("".join(lines), encoding="utf-8")
    DIGEST.write_text(f"{digest()}\n")


if __name__ == "__main__":
    store()
