"""Whether a post asks for someone's work, or offers its author's own, or only talks about work. English only.

Plain cases are settled by the cues. The rest go to a logistic regression on the cues and on words, which is fitted
to stances.tsv in about a second when it is first needed.
"""

import math
import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from network.matching import cues

PLAINLY_ASKING = 7  # how far the cues of asking must outweigh the others to settle it
LONG = 300
ODDS_IF_PLAIN, ODDS_WITH_CUES, ODDS_WITHOUT = -1, 0.3, 1.5  # logarithms; a wrong lead costs more than a missed one
STEPS, STEP_SIZE, MOMENTUM = 400, 0.0004, 0.95

# "Firm | Role | Place" in one of the first two lines, or the word that only job boards open with.
_JOB_HEADER = re.compile(r"(?:.*\n)?[^|\n]*\|[^|\n]*\||[^\n?]{0,80}\bon-?site\b[ ]?[-|,]")
_TOKEN = re.compile(r"[\w']+|[?.!:|]")


@dataclass(frozen=True)
class _Reading:
    asking: list[float]
    offering: list[float]
    reporting: list[float]
    features: dict[str, float]


def is_asking(text: str, *, in_hiring_thread: bool = False) -> bool:
    reading = _read(text)
    if cues.SURE in (*reading.offering, *reading.reporting):
        return False
    is_job_header = _JOB_HEADER.match(_plain(text)) is not None
    asking = sum(reading.asking) + cues.STRONG * (is_job_header + in_hiring_thread)
    against = max(sum(reading.offering), sum(reading.reporting))
    # A long advertisement praises the firm as a seller would, and the examples are short.
    is_advertisement = (is_job_header or in_hiring_thread) and (asking > against + cues.STRONG or len(text) > LONG)
    is_unopposed = asking >= cues.STRONG + cues.WEAK and not against
    is_plain = (
        is_unopposed
        or (asking >= cues.STRONG and not against and len(text) > LONG)
        or asking - against >= PLAINLY_ASKING
    )
    if cues.SURE in reading.asking or is_advertisement or (is_plain and len(text) > LONG):
        return True
    weights = _weights()
    odds = sum(weights.get(name, 0) * value for name, value in reading.features.items())
    return odds > (ODDS_IF_PLAIN if is_plain or is_job_header else ODDS_WITH_CUES if asking else ODDS_WITHOUT)


def names_work(paragraph: str) -> bool:
    return _compiled(cues.ABOUT_THE_WORK).search(_plain(paragraph)) is not None


def examples() -> list[list[str]]:
    """A label and a text for each."""
    lines = Path(__file__).with_name("stances.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def _read(text: str) -> _Reading:
    plain, features, found = _plain(text), {"": 1.0}, []
    for stance, table in enumerate((cues.ASKING, cues.OFFERING, cues.REPORTING)):
        hits = {cue: weight for weight, group in table.items() for cue in group if _compiled(cue).search(plain)}
        found.append(list(hits.values()))
        features |= dict.fromkeys(hits, 0.5) | {f"#{stance}": 0.3 * min(sum(hits.values()), 12)}
    words = _TOKEN.findall(_compiled(r"\bWHO\b").sub("WHO", _compiled("MONEY").sub("MONEY", plain)))
    phrases = {*words, *map(" ".join, pairwise([".", *words]))}
    features |= dict.fromkeys(sorted(phrases), 5 / math.sqrt(max(len(phrases), 30)))
    return _Reading(found[0], found[1], found[2], features)


def _plain(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.lower().replace("’", "'").splitlines())
    return "\n".join(filter(None, lines))


@cache
def _compiled(cue: str) -> re.Pattern[str]:
    return re.compile(re.sub("|".join(cues.WORDS), lambda name: cues.WORDS[name[0]], cue), re.VERBOSE | re.MULTILINE)


@cache
def _weights() -> dict[str, float]:
    labelled = examples()
    places: dict[str, int] = {}
    cells = [
        (row, places.setdefault(name, len(places)), value)
        for row, (_, text) in enumerate(labelled)
        for name, value in _read(text.replace(" // ", "\n")).features.items()
    ]
    rows, columns, values = map(np.array, zip(*cells, strict=True))
    truth = np.array([label == "asks" for label, _ in labelled])
    weights, speed = np.zeros(len(places)), np.zeros(len(places))
    for _ in range(STEPS):
        errors = 1 / (1 + np.exp(-np.bincount(rows, values * weights[columns]))) - truth
        speed = MOMENTUM * speed - STEP_SIZE * (np.bincount(columns, values * errors[rows]) + weights)
        weights += speed
    return dict(zip(places, weights.tolist(), strict=True))
