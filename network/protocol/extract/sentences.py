"""A text cut into sentences and list items."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .words import Span

BULLET = r"(?:[-*+•–·▪◦]|\d{1,2}[.)]) "
BREAK = re.compile(r"[.!?\n。](?:(?<=[\n。])|[\"')”]?+(?=\s))")
LIST_MARKER = re.compile(rf"\s*+({BULLET} *+)?")
ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|vs|mrs?|ms|dr|approx|incl|excl|ca|z\.b|bzw|[a-z])\.$")
CARRIES_ON = re.compile(r"[ \t]{0,8}[a-z]")


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    lowered: str
    lead_in: "Sentence | None"  # for a list item, the line that introduces the list


def split_sentences(text: str, lowered: str, facts: list[Span]) -> list[Sentence]:
    sentences: list[Sentence] = []
    start, lead_in, in_item = 0, None, False
    for end in _ends(text, lowered, facts):
        marker = LIST_MARKER.match(text, start, end) if start < end else None
        if marker and (body := lowered[marker.end() : end].rstrip()):
            opens_line = "\n" in text[max(0, start - 1) : marker.end()] or start == 0
            in_item = bool(marker[1]) if opens_line else in_item
            first = marker.end()
            sentence = Sentence(first, first + len(body), body, lead_in if in_item else None)
            sentences.append(sentence)
            if not in_item:
                lead_in = sentence if body[-1] not in ".!" else None
        start = end
    return sentences


def _ends(text: str, lowered: str, facts: list[Span]) -> Iterator[int]:
    inside_facts = {position for start, end in facts for position in range(start, end)}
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
    """The dot of an abbreviation, or of the number that opens a list item."""
    before = lowered[max(0, at - 8) : at + 1]
    line = before.rpartition("\n")[2].lstrip()
    return (len(line) <= 3 and line[:-1].isdigit()) or bool(ABBREVIATION.search(before))
