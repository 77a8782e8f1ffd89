"""Splitting a text into sentences and list items."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..screening.scripts import LETTERS, spaced_text
from ..screening.traced import Span
from .words import spaced

BULLET = r"(?:[-*+•–·▪◦]|\d{1,2}[.)]) "
BREAK = re.compile(rf"[.!?\n。។။](?:(?<=[\n。។။])|[\"')”]?+(?=\s)|(?<=[!?])(?=[{LETTERS}]))")
LIST_MARKER = re.compile(rf"\s*+({BULLET} *+)?")
ABBREVIATIONS = frozenset(("e.g", "i.e", "vs", "mr", "mrs", "ms", "dr", "approx", "incl", "excl", "ca", "z.b", "bzw"))
WORDLIKE = re.compile(r"[^\s.*=_#~–—-]")  # anything but a ruled line
CARRIES_ON = re.compile(r"[ \t]{0,8}[a-z]")


class Sentence(NamedTuple):
    start: int
    end: int
    lowered: str  # with spaces put between its words, so it can be longer than its span
    spaced: str  # `lowered` with spaces for its punctuation
    lead_in: "Sentence | None"  # for a list item, the line that introduces the list


def split_sentences(text: str, lowered: str, facts: list[Span]) -> list[Sentence]:
    """Return the sentences of `text`. A dot inside one of `facts`, an amount or a date, ends no sentence."""
    sentences: list[Sentence] = []
    start, lead_in, in_item = 0, None, False
    for end in _ends(text, lowered, facts):
        marker = LIST_MARKER.match(text, start, end) if start < end else None
        if marker and WORDLIKE.search(body := lowered[marker.end() : end].rstrip()):
            opens_line = "\n" in text[max(0, start - 1) : marker.end()] or start == 0
            in_item = (bool(marker[1]) or _is_bare_item(body, lead_in)) if opens_line else in_item
            first, words = marker.end(), spaced_text(body)
            sentence = Sentence(first, first + len(body), words, spaced(words), lead_in if in_item else None)
            sentences.append(sentence)
            if not in_item:
                lead_in = sentence if body[-1] not in ".!" else None
        start = end
    return sentences


def _is_bare_item(body: str, lead_in: Sentence | None) -> bool:
    """Return True for a list item that has no bullet, but follows a line that ends in a colon."""
    return lead_in is not None and lead_in.lowered.endswith(":") and body[-1] not in ".!?:,"


def _ends(text: str, lowered: str, facts: list[Span]) -> Iterator[int]:
    inside_facts = {at for start, end in facts if "." in text[start:end] for at in range(start, end)}
    for mark in BREAK.finditer(text):
        at = mark.start()
        if text[at] == "\n":
            # A wrapped line is one sentence, or "we can do it\nbut not by June" would lose its second half.
            if text[at - 1 : at] == "\n" or not CARRIES_ON.match(text, mark.end()):
                yield mark.end()
        elif at not in inside_facts and not _is_inner_dot(lowered, at):
            yield mark.end()
    yield len(text)


def _is_inner_dot(lowered: str, at: int) -> bool:
    """Return True for the dot of an abbreviation, or of the number that opens a list item."""
    line = lowered[max(0, at - 8) : at].rpartition("\n")[2].lstrip()
    return (len(line) <= 2 and line.isdigit()) or line.rpartition(" ")[2].lstrip("(") in ABBREVIATIONS
