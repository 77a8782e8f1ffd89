"""Linear classifiers of sentences, which recognise a commitment or an attempt to steer however it is worded.

Each is a logistic regression on words, pairs of words and pieces of words. `tools/fit_sentence_weights.py` fits the
weights. Scoring needs no library, so that the connector stays small.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, repeat
from pathlib import Path

from .scripts import LETTERS
from .traced import Span

BIAS = "(bias)"  # no feature has brackets
LONGEST_SENTENCE = 40  # tokens. A longer one is read in overlapping parts, or its other words would drown a few
PIECE_LENGTH = 4

_SENTENCE = re.compile(r"(?=\S)(?:[^.!?\n。！？]++|\.(?=\S)|\n(?=[a-z]))++[.!?。！？]*+")
_TOKEN = re.compile(
    rf"[a-z]++(?![^\W\d_])|[{LETTERS}]|[^\W\d_{LETTERS}]++|'[a-z]++"  # a word, a Chinese character, or "'ll"
    r"|\d(?:[\s.,:/-]{0,9}\d)*+|[?,$%:;]"
)
_PLAIN = str.maketrans({"’": "'", "？": "?", "，": ",", "、": ",", **dict.fromkeys("€£¥₹", "$")})
# What follows one of these, up to the end of its clause, is denied or only supposed.
_HEDGES = frozenset(
    {"not", "'t", "no", "never", "cannot", "if", "whether", "once", "until", "unless", "before"}
    | {"could", "would", "might", "may", "can", "usually", "typically"}
)
_CLOSING_QUESTION = re.compile(  # ", when can you start?"
    r"(?:[,;:–—]|(?<= )-| but| and| so) (?:(?:but|and|so) )?"
    r"(?:when|what|where|which|who|how|can|shall|could|would|do|is|are) ",
    re.IGNORECASE,
)
_SUPPOSING = re.compile(r"(?:if|suppose|supposing|say|assuming|before|once|when|should|were)\b", re.IGNORECASE)
_CLAUSE_ENDS = frozenset({",", ";", "but"})


def tokens_of(sentence: str) -> list[str]:
    """Return a sentence's words and some marks, in lower case and with every run of numbers as "0"."""
    lowered = sentence.lower() if sentence.isascii() else sentence.lower().translate(_PLAIN)
    return ["0" if token[0].isdigit() else token for token in _TOKEN.findall(lowered)]


def word_features(word: str) -> list[str]:
    """Return the word with its pieces, by which "accepts" and "acepted" resemble "accept"."""
    marked = f"<{word}>" if len(word) >= PIECE_LENGTH else ""
    return [word, *(f"#{marked[at : at + PIECE_LENGTH]}" for at in range(len(marked) - PIECE_LENGTH + 1))]


def context_features(tokens: list[str]) -> list[str]:
    """Return the pairs of tokens, side by side and one apart, and the tokens that are hedged or in a question."""
    padded = ["<", *tokens, ">"]
    features = [*map(" ".join, pairwise(padded)), *map(" _ ".join, zip(padded, padded[2:], strict=False))]
    if "?" in tokens:
        features += [f"?{token}" for token in tokens]
    if not _HEDGES.isdisjoint(tokens):
        is_hedged = False
        for token in tokens:
            if is_hedged := is_hedged and token not in _CLAUSE_ENDS:
                features.append(f"!{token}")
            is_hedged = is_hedged or token in _HEDGES
    return features


def scale_for(tokens: list[str]) -> float:
    """Return what each feature of a sentence counts for, so that length alone raises no score."""
    return float((len(tokens) + 1) ** -0.5)


def _readings(sentence: str) -> list[list[str]]:
    """Return the runs of tokens to score: the sentence or its parts, and any statement before a closing question."""
    tokens, step = tokens_of(sentence), LONGEST_SENTENCE // 2
    readings = [tokens[start : start + LONGEST_SENTENCE] for start in range(0, max(1, len(tokens) - step), step)]
    if "?" in tokens and (question := _CLOSING_QUESTION.search(sentence)) and not _SUPPOSING.match(sentence):
        readings.append(tokens_of(sentence[: question.start()])[-LONGEST_SENTENCE:])
    return readings


class Classifier:
    """Scores sentences by the weights in one file. A score above zero means yes."""

    def __init__(self, name: str) -> None:
        self.path = Path(__file__).resolve().with_name("weights") / f"{name}.tsv"
        self._by_word: dict[str, float] = {}

    @cached_property
    def weights(self) -> dict[str, float]:
        rows = (line.split("\t") for line in self.path.read_text(encoding="utf-8").splitlines())
        return {feature: float(weight) for feature, weight in rows}

    def scores(self, text: str) -> Iterator[tuple[Span, float]]:
        """Yield the span and the score of each sentence."""
        for sentence in _SENTENCE.finditer(text):
            yield sentence.span(), max(map(self._score, _readings(sentence[0])))

    def _score(self, tokens: list[str]) -> float:
        weights, by_word = self.weights, self._by_word
        total = sum(map(weights.get, context_features(tokens), repeat(0.0)))
        total += sum([by_word[token] if token in by_word else self._word_weight(token) for token in tokens])
        return weights[BIAS] + total * scale_for(tokens)

    def _word_weight(self, word: str) -> float:
        weight = sum(map(self.weights.get, word_features(word), repeat(0.0)))
        if word in self.weights:  # only a word of the vocabulary is remembered, and so nothing private
            self._by_word[word] = weight
        return weight


COMMITMENT, STEERING = Classifier("commitment"), Classifier("steering")
