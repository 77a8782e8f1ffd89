"""The difference between two texts, line by line or word by word."""

import re
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

CONTEXT = 3
MAX_MATCHES_PER_WORD = 12  # above that, the texts repeat themselves so much that comparing them would take too long

_UNSPACED = "\u3000-\u9fff\uff00-\uffef"  # Chinese and Japanese, in which each character counts as a word
_WORD = re.compile(rf"\s*(?:[{_UNSPACED}]|[^\s{_UNSPACED}]+)|\s+")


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


def words(old: str, new: str) -> list[DiffLine]:
    """Return pieces that spell `old` without the added ones, and `new` without the removed ones."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    counts = Counter(before)
    if sum(counts[word] for word in after) > MAX_MATCHES_PER_WORD * len(after):
        return [DiffLine("removed", old), DiffLine("added", new)]
    found: list[DiffLine] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        gone, come = "".join(before[start:end]), "".join(after[new_start:new_end])
        same = gone if tag == "equal" else " " * (gone[:1] == come[:1] == " ")
        found += [DiffLine("same", same), DiffLine("removed", gone[len(same) :]), DiffLine("added", come[len(same) :])]
    return [piece for piece in found if piece.text]


def _skipped(count: int) -> list[DiffLine]:
    return [DiffLine("skipped", f"{count} unchanged line{'' if count == 1 else 's'}")] if count else []
