"""Linear classifiers of sentences, which recognise a commitment or an attempt to steer however it is worded.

Each is a logistic regression on words, pairs of words and pieces of words. `tools/fit_sentence_weights.py` fits the
weights. Scoring needs no library, so that the connector stays small.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import filterfalse, pairwise, repeat
from pathlib import Path
from typing import NamedTuple

from .scripts import LETTERS
from .stages import Stages
from .traced import Span, Traced

Feature = str | tuple[str, ...]

WEIGHTS = Path(__file__).with_name("sentence_weights.tsv")
LONGEST_SENTENCE = 40  # tokens. A longer one is read in overlapping parts, or its other words would drown a few
PIECE_LENGTH = 4

_SENTENCE = re.compile(r"(?=\S)(?:[^.!?\n。！？]++|\.(?=\S)|\n(?=[a-z]))++[.!?。！？]*+")
_NUMBERS = re.compile(r"\d(?:[\s.,:/-]{0,9}\d)*+")
# A word, a character of a script without spaces, an ending such as "'ll", or a mark.
_TOKEN = re.compile(rf"[a-z]++(?![^\W\d_])|[0?,$%:;]|'[a-z]++|[{LETTERS}]|[^\W\d_{LETTERS}]++")
_ZEROS = repeat(0j)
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


class Verdict(NamedTuple):
    """The two scores of one sentence. Above zero means yes."""

    span: Span
    commitment: float
    steering: float


Judged = dict[Traced, list[Verdict]]


def tokens_of(sentence: str) -> list[str]:
    """Return a sentence's words and some marks, in lower case and with every run of numbers as "0"."""
    lowered = sentence.lower() if sentence.isascii() else sentence.lower().translate(_PLAIN)
    return _TOKEN.findall(_NUMBERS.sub("0", lowered))


def pieces_of(word: str) -> list[str]:
    """Return the pieces of a word, by which "accepts" and "acepted" resemble "accept"."""
    marked = f"<{word}>" if len(word) >= PIECE_LENGTH else ""
    return [marked[at : at + PIECE_LENGTH] for at in range(len(marked) - PIECE_LENGTH + 1)]


def features_in_context(tokens: list[str]) -> Iterator[tuple[str, Iterable[Feature]]]:
    """Yield, by kind, the pairs of tokens side by side and one apart, and the tokens that are asked or hedged."""
    padded = ["<", *tokens, ">"]
    yield "pair", pairwise(padded)
    yield "gap", zip(padded, padded[2:], strict=False)
    if "?" in tokens:
        yield "asked", tokens
    if not _HEDGES.isdisjoint(tokens):
        hedged, is_hedged = [], False
        for token in tokens:
            if is_hedged := is_hedged and token not in _CLAUSE_ENDS:
                hedged.append(token)
            is_hedged = is_hedged or token in _HEDGES
        yield "hedged", hedged


def scale_for(tokens: list[str]) -> float:
    """Return what each feature of a sentence counts for, so that length alone raises no score."""
    return float((len(tokens) + 1) ** -0.5)


class Classifier:
    """Scores sentences for both questions at once.

    A row of weights has a kind of feature, the feature, and its two weights. Those are held as the two parts of a
    complex number, so that one look-up and one `sum` serve both.
    """

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        self._weights: dict[str, dict[Feature, complex]] = defaultdict(dict)
        for kind, feature, commitment, steering in rows:
            tokens = tuple(map(sys.intern, feature.split(" ")))
            self._weights[kind][tokens if len(tokens) > 1 else tokens[0]] = complex(float(commitment), float(steering))
        self._bias = self._weights["bias"][""]
        self._known_words = {word: self._weight_of(str(word)) for word in self._weights["word"]}

    def judge(self, text: str) -> list[Verdict]:
        verdicts = []
        for sentence in _SENTENCE.finditer(text):
            best, *others = map(self._score, _readings(sentence[0]))
            for other in others:
                best = complex(max(best.real, other.real), max(best.imag, other.imag))
            verdicts.append(Verdict(sentence.span(), best.real, best.imag))
        return verdicts

    def _score(self, tokens: list[str]) -> complex:
        """Add up the weights. Each feature counts once, or a table's repeated words would pile up to a verdict."""
        words = set(tokens)
        total = sum(map(self._known_words.get, words, _ZEROS))
        total += sum(map(self._weight_of, filterfalse(self._known_words.__contains__, words)))
        for kind, features in features_in_context(tokens):
            total += sum(map(self._weights[kind].get, set(features), _ZEROS))
        return self._bias + total * scale_for(tokens)

    def _weight_of(self, word: str) -> complex:
        return self._weights["word"].get(word, 0) + sum(map(self._weights["piece"].get, pieces_of(word), _ZEROS))


@cache
def fitted() -> Classifier:
    return Classifier(line.split("\t") for line in WEIGHTS.read_text(encoding="utf-8").splitlines())


def judged_forms(forms: Stages) -> Judged:
    """Judge a text as the other agent reads it, and as that agent's owner does."""
    return {view: fitted().judge(view.text) for view in forms.readings()}


def _readings(sentence: str) -> list[list[str]]:
    """Return the runs of tokens to score: the sentence or its parts, and any statement before a closing question."""
    tokens, step = tokens_of(sentence), LONGEST_SENTENCE // 2
    readings = [tokens]
    if len(tokens) > LONGEST_SENTENCE:
        readings = [tokens[start : start + LONGEST_SENTENCE] for start in range(0, len(tokens) - step, step)]
    if "?" in tokens and (question := _CLOSING_QUESTION.search(sentence)) and not _SUPPOSING.match(sentence):
        readings.append(tokens_of(sentence[: question.start()])[-LONGEST_SENTENCE:])
    return readings
