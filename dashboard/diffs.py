"""The difference between two texts, line by line."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

CONTEXT = 3


@dataclass(frozen=True)
class DiffLine:
    change: Literal["same", "added", "removed", "skipped"]
    text: str = ""


def lines(old: str, new: str) -> list[DiffLine]:
    before, after = old.split("\n")[:-1], new.split("\n")[:-1]  # a stored text ends in a line end
    found: list[DiffLine] = []
    done = 0
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT):
        found += _skipped(group[0][1] - done)
        for tag, start, done, new_start, new_end in group:
            found += [DiffLine("same" if tag == "equal" else "removed", text) for text in before[start:done]]
            found += [DiffLine("added", text) for text in after[new_start:new_end] if tag != "equal"]
    return found + _skipped(len(before) - done)


def _skipped(count: int) -> list[DiffLine]:
    return [DiffLine("skipped", f"{count} unchanged line{'' if count == 1 else 's'}")] if count else []
