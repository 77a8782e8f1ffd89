"""Finds the roles and skills in a job advertisement, apart from what the firm does, its perks and its places.

A regression labels each field of the header, each bullet and each sentence. tools/fit_post_weights.py fits it.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from network.matching import cues, lexicon
from network.matching.embedding import Embedder
from network.matching.hashing import Features, Regression, group, hashed, phrases
from network.matching.vectors import softmax
from network.matching.words import names, terms

STORED = Path(__file__).with_name("data") / "adverts.npz"
LABELS = ("firm", "role", "skill", "terms")  # terms of employment: the place, the pay, perks and how to apply
BUCKETS = 2**15
MOST_PIECES, PIECE_LENGTH, HEADING_LENGTH = 120, 400, 40
WANTED = 0.45  # the least chance that a piece is a role or a skill
ITEM_WORDS = 6  # the most in an item of a list

_LINK = re.compile(r"\(?(?:https?://|www\.)\S+")
_BULLET = re.compile(r"(?:^|\s)(?:[*•●·]+\s*|(?:^[-–+>]|^\d{1,2}[.)])\s+)")
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b[SJ]r\.)\s+(?=[^a-z])")
_TOKEN = re.compile(r"[^\W\d][\w'+#]*|\d|[?!:,/$€£%]")
_BETWEEN_ITEMS = re.compile(r"[,;:()]|\s[-–/&+]\s|\s(?:and|or|plus|as well as)\s")
_LEAD_IN = re.compile(
    r"(?i)\b(?:looking for|hiring|seeking|(?:opening|role|position)s? (?:for|in)|needs?|wants?|hire|as an?)\b"
)
_WHO = rf"""\b(?:{cues.WORDS["WHO"]}|heads?|vp|chief|officers?|nurses?|agents?|mechanics?|guards?|brokers?|couriers?
    |reps?|representatives?|executives?|associates?|owners?|swes?|sres|sd[er]s?|devops|eng)\b"""
_JOB_TITLE = re.compile(_WHO, re.VERBOSE | re.IGNORECASE)
_WHOLE_JOB_TITLE = re.compile(rf"{_WHO}(?:\W*$|[ ](?:of|for|in|with|i+|\d)\b)", re.VERBOSE | re.IGNORECASE)
_SEEKING_FREELANCER = re.compile(r"seeking freelancers?", re.IGNORECASE)  # a thread's label, and no job's title
_ABOUT_SOMEONE = re.compile(r"\b(?:i|we|our|my|us|you|your|who|to)\b", re.IGNORECASE)


class Piece(NamedTuple):
    text: str
    mark: str  # "|" for a field of a header, "-" for a bullet, and otherwise empty


class Labelled(NamedTuple):
    text: str
    label: str


def read(text: str, model: Embedder | None) -> list[Labelled]:
    """Split a post into its pieces, and label each."""
    return _label(split(text), model)


def _label(pieces: list[Piece], model: Embedder | None) -> list[Labelled]:
    vectors = model.embed_any([piece.text for piece in pieces]) if model else [None] * len(pieces)
    labelled = []
    for at, (piece, vector) in enumerate(zip(pieces, vectors, strict=True)):
        firm, role, skill, employment = softmax(np.append(0, _regression().scores(features(pieces, at), vector)))
        wanted, other = "role" if role > skill else "skill", "firm" if firm > employment else "terms"
        labelled.append(Labelled(piece.text, wanted if role + skill >= WANTED else other))
    return labelled


def listed_roles(text: str, model: Embedder | None) -> list[str]:
    """Return the items of a list of roles, or none if the text is no list. The model blurs several roles into none.

    Beside a job's title, an item that is none names its team or product: "Backend Engineer, Flights & Hotels".
    """
    items = (item.strip(" .!") for item in _BETWEEN_ITEMS.split(_LEAD_IN.split(text, maxsplit=1)[-1]))
    short = [item for item in items if terms(item) and len(item.split()) <= ITEM_WORDS]
    if len(roles := [item for item in short if not _ABOUT_SOMEONE.search(item)][:MOST_PIECES]) < 2:
        return []
    if titles := list(filter(_WHOLE_JOB_TITLE.search, roles)):
        return titles
    _, *labelled = _label([Piece("Firm", "|"), *(Piece(role, "|") for role in roles)], model)  # as in a header
    return [role for role, label in labelled if label in ("role", "skill")]


def asks_for_job_title(text: str) -> bool:
    """Return True for a job's title, or a sentence that asks for one. "Our vendors bring lunch" only mentions one."""
    return has_job_title(text) and (len(text.split()) <= ITEM_WORDS + 2 or _LEAD_IN.search(text) is not None)


def has_job_title(text: str) -> bool:
    return _JOB_TITLE.search(_SEEKING_FREELANCER.sub("", text)) is not None


def without_links(text: str) -> str:
    """Return the text without its links, whose words would only mislead: "jobs.smartrecruiters.com"."""
    return _LINK.sub("", text)


def split(text: str) -> list[Piece]:
    pieces = []
    for line in map(str.strip, text.splitlines()):
        first, *bullets = _BULLET.split(line)
        for stretch, plain_mark in ((first, ""), *((bullet, "-") for bullet in bullets)):
            mark = "|" if "|" in stretch else plain_mark
            sentences = (each.strip(" \t-–—:") for field in stretch.split("|") for each in _SENTENCE_END.split(field))
            pieces += [Piece(each[:PIECE_LENGTH], mark) for each in sentences if any(map(str.isalpha, each))]
    return pieces[:MOST_PIECES]


def features(pieces: list[Piece], at: int) -> Features:
    text, mark = pieces[at]
    words = _TOKEN.findall(text.lower().replace("’", "'"))
    found = {"": 1.0, f"mark {mark}": 1.0, f"first {mark} {at == 0}": 1.5, f"length {len(words).bit_length()}": 0.7}
    found |= group("phrase", phrases(words), 4, 4)
    found |= group("opening", [" ".join(words[:length]) for length in (1, 2)], 1, 1)
    found |= group("ending", (word[-3:] for word in words), 1.5, 2)
    found["names of skills"] = 2 * min(float(lexicon.built_in().ties(names(text)).max()), 1)
    found[f"job title {len(words) <= ITEM_WORDS + 2}"] = 2.0 * has_job_title(text)
    heading = next((piece.text for piece in reversed(pieces[max(0, at - 8) : at]) if piece.mark != "-"), "")
    if len(heading) < HEADING_LENGTH and mark != "|":
        found |= group("under", _TOKEN.findall(heading.lower()), 1.5, 2)
    return hashed(found, BUCKETS)


@cache
def _regression() -> Regression:
    return Regression(STORED)
