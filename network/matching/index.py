"""The lines of cards and posts in memory, searchable by meaning and by words. NumPy is fast enough to search all."""

import math
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from network.matching.embedding import Vector
from network.matching.trades import Trades
from network.matching.words import terms

K1, B = 1.2, 0.75
UNSEEN_LINES = 20  # assumed beside the real ones, so that on a new network a word is not "common" at its second use
BLOCK = 8192  # vectors are kept in blocks, so that growing never needs room for a second copy

Scores = NDArray[np.float32]


class EmbeddedLine(NamedTuple):
    id: int
    document: int  # the id of the line's card or post
    terms: tuple[str, ...]
    vector: Vector | None
    text: str = ""  # kept only for the lines of posts

    @classmethod
    def of(cls, text: str, vector: Vector | None, *, line_id: int = 0, document: int = 0) -> Self:
        return cls(line_id, document, tuple(map(sys.intern, dict.fromkeys(terms(text)))), vector, text)


@dataclass(frozen=True)
class Comparison:
    """One line compared with every slot of a LineStore. `meaning` is the cosine, or NaN where a vector is missing."""

    meaning: Scores
    shared: Scores  # the summed rarity of the words that both have


class Vocabulary:
    def __init__(self) -> None:
        self._lines = self._words = 0
        self._lines_with: Counter[str] = Counter()

    def count(self, words: Sequence[str], change: int) -> None:
        self._lines += change
        self._words += change * len(words)
        for word in words:
            self._lines_with[word] += change
            if not self._lines_with[word]:
                del self._lines_with[word]

    def rarity(self, word: str) -> float:
        lines_with = self._lines_with[word]
        return math.log(1 + (self._lines + UNSEEN_LINES - lines_with + 0.5) / (lines_with + 0.5))

    def weight(self, words: Iterable[str]) -> float:
        return sum(map(self.rarity, words))

    def damping(self, lengths: Scores) -> Scores:
        """Return BM25's factor for each line's length: 1 at the average length, and less for longer lines."""
        relative = lengths * (self._lines / max(self._words, 1))
        return np.asarray((K1 + 1) / (1 + K1 * (1 - B + B * relative)), dtype=np.float32)


class LineStore:
    """The lines of one kind, such as offers, each in a numbered slot. An empty slot has no words and no vector."""

    def __init__(self, vocabulary: Vocabulary, *, keeps_text: bool = False) -> None:
        self._vocabulary, self._keeps_text = vocabulary, keeps_text
        self._texts: dict[int, str] = {}
        self._ids, self._documents, self._lengths, self._has_vector = array("q"), array("q"), array("f"), array("b")
        self._terms: list[tuple[str, ...]] = []
        self._blocks: dict[int, Vector] = {}
        self._free: list[int] = []
        self._by_document: dict[int, tuple[int, ...]] = {}
        self._by_term: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))

    def replace(self, document: int, lines: Iterable[EmbeddedLine]) -> None:
        for slot in self._by_document.pop(document, ()):
            self._remove(slot)
        if slots := tuple(map(self._add, lines)):
            self._by_document[document] = slots

    def lines_of(self, document: int) -> list[EmbeddedLine]:
        return [self.line_at(slot) for slot in self._by_document.get(document, ())]

    def line_at(self, slot: int) -> EmbeddedLine:
        vector = self._blocks[slot // BLOCK][slot % BLOCK] if self._has_vector[slot] else None
        text = self._texts.get(slot, "")
        return EmbeddedLine(self._ids[slot], self._documents[slot], self._terms[slot], vector, text)

    @property
    def lengths(self) -> Scores:
        return np.array(self._lengths, dtype=np.float32)

    def compare(self, lines: Sequence[EmbeddedLine]) -> list[Comparison]:
        """Compare each line with every slot, in one pass, since loading the vectors is most of the cost."""
        size = len(self._ids)
        meaning = np.full((len(lines), size), np.nan, dtype=np.float32)
        if vectors := {row: line.vector for row, line in enumerate(lines) if line.vector is not None}:
            queries = np.stack(list(vectors.values()))
            for number, block in self._blocks.items():
                start = number * BLOCK
                meaning[list(vectors), start : start + BLOCK] = (block[: size - start] @ queries.T).T
            meaning[:, ~np.array(self._has_vector, dtype=bool)] = np.nan
        return [Comparison(row, self._shared_with(line)) for row, line in zip(meaning, lines, strict=True)]

    def _shared_with(self, line: EmbeddedLine) -> Scores:
        shared = np.zeros(len(self._ids), dtype=np.float32)
        for term in line.terms:
            if term in self._by_term:
                shared[np.array(self._by_term[term])] += self._vocabulary.rarity(term)
        return shared

    def _add(self, line: EmbeddedLine) -> int:
        if not self._free:
            self._free.append(len(self._ids))
            self._terms.append(())
            for column in (self._ids, self._documents, self._lengths, self._has_vector):
                column.append(0)
        slot = self._free.pop()
        self._ids[slot], self._documents[slot], self._terms[slot] = line.id, line.document, line.terms
        self._lengths[slot], self._has_vector[slot] = len(line.terms), line.vector is not None
        if self._keeps_text:
            self._texts[slot] = line.text
        for term in line.terms:
            self._by_term[term].append(slot)
        self._vocabulary.count(line.terms, 1)
        if line.vector is not None:
            if slot // BLOCK not in self._blocks:
                self._blocks[slot // BLOCK] = np.zeros((BLOCK, len(line.vector)), dtype=np.float32)
            self._blocks[slot // BLOCK][slot % BLOCK] = line.vector
        return slot

    def _remove(self, slot: int) -> None:
        for term in self._terms[slot]:
            slots = self._by_term[term]
            slots[int(np.argmax(np.array(slots) == slot))] = slots[-1]
            slots.pop()
            if not slots:
                del self._by_term[term]
        self._vocabulary.count(self._terms[slot], -1)
        self._terms[slot], self._lengths[slot], self._has_vector[slot] = (), 0, False
        self._texts.pop(slot, None)
        self._free.append(slot)


class LineIndex:
    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self.trades: Trades | None = None
        self.needs, self.offers, self.about = (LineStore(self.vocabulary) for _ in range(3))
        self.posts = LineStore(self.vocabulary, keeps_text=True)
