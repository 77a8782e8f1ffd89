"""A line of a card or a post, as matching sees it."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from network.matching import emphasis, lexicon
from network.matching.lexicon import Bag
from network.matching.vectors import Vector
from network.matching.words import terms

ITEM_WORDS = 3
_BETWEEN_ITEMS = re.compile(r", |[、・]| (?:[&+/]|and|und|et|y|e|и) ")


class Part(StrEnum):
    """What a post's line is. Each is scored in its own way."""

    PASSAGE = "passage"  # prose, in which a buyer may also speak of other things
    ROLE = "role"  # a job that an advertisement is for
    SKILL = "skill"  # the skills, tools or duties that an advertisement names


class Line(NamedTuple):
    text: str
    vector: Vector | None = None  # from `Trades.subjects`
    id: int = 0
    document: int = 0  # the id of its card or post
    part: str = ""  # only the lines of posts have one

    @property
    def bag(self) -> Bag:
        return _bag_of(self.text, self.part)

    @property
    def listed(self) -> list[Bag]:
        """Return a bag for each item, if the line is a short list, such as "Plumbing and heating for landlords"."""
        items = _BETWEEN_ITEMS.split(self.text.partition(" for ")[0])
        is_list = len(items) > 1 and not self.part and all(len(item.split()) <= ITEM_WORDS for item in items)
        return [bag for item in items if (bag := _bag_of(item))] if is_list else []


@lru_cache(2**12)
def _bag_of(text: str, part: str = "") -> Bag:
    """Return a line's terms, weighted by their rarity and by whether they say what the work is."""
    if part == Part.PASSAGE:
        return lexicon.built_in().bag(emphasis.of(text))
    return lexicon.built_in().bag(dict.fromkeys(terms(text), 1) if part else emphasis.on_card(text))


def vectors_of(lines: Sequence[Line]) -> Vector:
    """Return a row for each line that has a vector."""
    return np.stack([line.vector for line in lines if line.vector is not None])
