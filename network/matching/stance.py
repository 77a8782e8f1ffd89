"""Decides whether a post asks for someone's work, offers its author's own, or only talks about work. English only.

The cues settle plain cases. The rest go to a regression on the cues, the wording and, if there is an embedding
model, the post's vector. tools/fit_post_weights.py fits the stored weights.
"""

import math
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from network.matching import cues
from network.matching.embedding import Embedder
from network.matching.hashing import Features, Regression, group, hashed, phrases
from network.matching.vectors import Vector

STORED = Path(__file__).with_name("data") / "stances.npz"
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
    vector = model.embed_any([post.plain[:LONGEST]])[0] if model else None
    return odds(_regression().scores(features(post), vector)) > needed


def has_job_header(text: str) -> bool:
    return _JOB_HEADER.match(_plain(text)) is not None


def odds_needed(post: Cues, *, in_hiring_thread: bool = False) -> float:
    """Return the log-odds above which the post counts as asking. They are infinite where the cues settle it."""
    if cues.SURE in (*post.offering.values(), *post.reporting.values()):
        return math.inf
    is_job_header, is_long = has_job_header(post.plain), len(post.plain) > LONG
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


def read(text: str) -> Cues:
    plain = _QUOTATION.sub("QUOTE", _plain(text))
    asking, offering, reporting = (
        {cue: weight for weight, group in table.items() for cue in group if _compiled(cue).search(plain)}
        for table in (cues.ASKING, cues.OFFERING, cues.REPORTING)
    )
    return Cues(plain, asking, offering, reporting)


def features(post: Cues) -> Features:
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
    found |= group("phrase", phrases([word for each in sentences for word in each]), 5.5, 30)
    found |= group("opening", phrases(sentences[0]), 4, 10)
    found |= group("pair", pairs, 6.5, 80)
    found |= group("letters", (text[at : at + 5] for at in range(len(text))), 7.5, 100)
    return hashed(found, BUCKETS)


def _plain(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.lower().replace("’", "'").splitlines())
    return "\n".join(filter(None, lines))


@cache
def _compiled(cue: str) -> re.Pattern[str]:
    return re.compile(re.sub("|".join(cues.WORDS), lambda name: cues.WORDS[name[0]], cue), re.VERBOSE | re.MULTILINE)


@cache
def _regression() -> Regression:
    return Regression(STORED)
