"""Decides whether a post asks for someone's work, offers its author's own, or only talks about work. English only.

The cues settle plain cases. The rest go to a regression on the cues, the wording and, if the model is the one that
the regression was fitted with, the post's vector. tools/fit_stance_weights.py fits the stored weights.
"""

import math
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from network.matching import cues
from network.matching.embedding import Embedder, Vector

STORED = Path(__file__).with_name("data") / "stances.npz"
PROBE = "We need a plumber."  # its vector tells one model from another
PLAINLY_ASKING = 7  # how far the cues of asking must outweigh the others to settle it
LONG, LONGEST = 300, 1500
# Thresholds in log-odds. A wrong lead costs more than a missed one.
ODDS_IF_ADVERTISED, ODDS_IF_PLAIN, ODDS_WITH_CUES, ODDS_WITHOUT = -1, 0, 0.6, 1.2
BUCKETS = 2**17  # the number of buckets that features are hashed to
PAIR_DISTANCE = 6  # how many words apart a pair may be

# "Firm | Role | Place" in one of the first two lines, or the word that only job boards open with.
_JOB_HEADER = re.compile(r"(?:.*\n)?[^|\n]*\|[^|\n]*\||[^\n?]{0,80}\bon-?site\b[ ]?[-|,]")
_TOKEN = re.compile(r"[\w']+|[?.!:|]")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n")
# Sellers and bystanders quote buyers. A post that is all one quotation is left alone.
_QUOTATION = re.compile(r'(?<!\S)(?!\A.[^"”]*.\Z)["“][^"“”\n]{20,200}["”]')
_ALIKE = {"i": "we", "i'm": "we're", "i'd": "we'd", "i've": "we've", "i'll": "we'll", "my": "our", "me": "us"}


@dataclass(frozen=True)
class Cues:
    """A post's normalised text, and the cues of each stance that were found in it, with their weights."""

    plain: str
    asking: dict[str, float]
    offering: dict[str, float]
    reporting: dict[str, float]


def is_asking(text: str, model: Embedder | None = None, *, in_hiring_thread: bool = False) -> bool:
    post = read(text)
    needed = odds_needed(post, in_hiring_thread=in_hiring_thread)
    if math.isinf(needed):
        return needed < 0
    indices, values = features(post)
    stored = _stored()
    if model is not None and _is_fitted_with(model):
        (vector,) = model.embed([post.plain[:LONGEST]])
        return odds(values @ stored["beside_vector"][indices] + vector @ stored["vector"]) > needed
    return odds(values @ stored["alone"][indices]) > needed


def odds_needed(post: Cues, *, in_hiring_thread: bool = False) -> float:
    """Return the log-odds above which the post counts as asking. They are infinite where the cues settle it."""
    if cues.SURE in (*post.offering.values(), *post.reporting.values()):
        return math.inf
    is_job_header, is_long = _JOB_HEADER.match(post.plain) is not None, len(post.plain) > LONG
    asking = sum(post.asking.values()) + cues.STRONG * (is_job_header + in_hiring_thread)
    against = max(sum(post.offering.values()), sum(post.reporting.values()))
    # A long advertisement praises the firm as a seller would, and the examples are short.
    is_advertisement = (is_job_header or in_hiring_thread) and (asking > against + cues.STRONG or is_long)
    if cues.SURE in post.asking.values() or is_advertisement:
        return -math.inf
    is_unopposed = not against and asking >= cues.STRONG + (0 if is_long else cues.WEAK)
    is_plain = is_unopposed or asking - against >= PLAINLY_ASKING
    if is_job_header or (is_plain and is_long):
        return ODDS_IF_ADVERTISED
    return ODDS_IF_PLAIN if is_plain else ODDS_WITH_CUES if asking else ODDS_WITHOUT


def odds(scores: Vector) -> float:
    """Return the log-odds of asking, from how far offering and reporting each score above asking."""
    return -float(np.logaddexp(*scores))


def names_work(paragraph: str) -> bool:
    return _compiled(cues.ABOUT_THE_WORK).search(_plain(paragraph)) is not None


def examples() -> list[list[str]]:
    """Return the label and text of each training example. The server needs them too, for jargon.py."""
    lines = (Path(__file__).with_name("data") / "stances.tsv").read_text("utf-8").splitlines()
    return [line.replace(" // ", "\n").split("\t") for line in lines if not line.startswith("#")]


def read(text: str) -> Cues:
    plain = _QUOTATION.sub("QUOTE", _plain(text))
    asking, offering, reporting = (
        {cue: weight for weight, group in table.items() for cue in group if _compiled(cue).search(plain)}
        for table in (cues.ASKING, cues.OFFERING, cues.REPORTING)
    )
    return Cues(plain, asking, offering, reporting)


def features(post: Cues) -> tuple[NDArray[np.intp], Vector]:
    """Return the post's hashed features, as indices into the weights and a value for each."""
    found = {"": 1.0}
    for stance, hits in enumerate((post.asking, post.offering, post.reporting)):
        found |= dict.fromkeys(hits, 0.3) | {f"#{stance}": 0.17 * min(sum(hits.values()), 12)}
    text = post.plain[:LONGEST]
    general = _compiled(r"\bWHO\b").sub("WHO", _compiled("MONEY").sub("MONEY", text))
    sentences = [[_ALIKE.get(word, word) for word in _TOKEN.findall(each)] for each in _SENTENCE_END.split(general)]
    pairs = (
        f"{word} {later}"
        for each in sentences
        for at, word in enumerate(each, 1)
        for later in each[at : at + PAIR_DISTANCE]
    )
    found |= _bag("phrase", _phrases([word for each in sentences for word in each]), 5.5, 30)
    found |= _bag("opening", _phrases(sentences[0]), 4, 10)
    found |= _bag("pair", pairs, 6.5, 80)
    found |= _bag("letters", (text[at : at + 5] for at in range(len(text))), 7.5, 100)
    indices = [zlib.crc32(name.encode(errors="replace")) % BUCKETS for name in found]
    return np.array(indices), np.array(list(found.values()), dtype=np.float32)


def _phrases(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise([".", *words]))]


def _bag(kind: str, names: Iterable[str], length: float, fewest: int) -> dict[str, float]:
    """Return the distinct names as a vector of this length, or a shorter vector if there are under `fewest`."""
    distinct = [f"{kind} {name}" for name in dict.fromkeys(names)]
    return dict.fromkeys(distinct, length / math.sqrt(max(len(distinct), fewest)))


def _plain(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.lower().replace("’", "'").splitlines())
    return "\n".join(filter(None, lines))


@cache
def _compiled(cue: str) -> re.Pattern[str]:
    return re.compile(re.sub("|".join(cues.WORDS), lambda name: cues.WORDS[name[0]], cue), re.VERBOSE | re.MULTILINE)


@cache
def _stored() -> dict[str, Vector]:
    with np.load(STORED) as stored:
        return {name: stored[name].astype(np.float32) for name in ("alone", "beside_vector", "vector", "probe")}


@cache
def _is_fitted_with(model: Embedder) -> bool:
    (vector,), probe = model.embed([PROBE]), _stored()["probe"]
    return vector.shape == probe.shape and bool(vector @ probe > 0.999)
