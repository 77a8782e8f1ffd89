"""Published lines in memory, searchable by meaning and by words. Exact, since NumPy is quick enough at this size."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from network.matching.embedding import Vector
from network.matching.words import terms

K1, B = 1.2, 0.75
UNSEEN_LINES = 20  # assumed beside the real ones, so that on a new network a word is not "common" at its second use


@dataclass(frozen=True, eq=False)
class Line:
    id: int
    card: int
    role: str
    terms: Counter[str]
    vector: Vector | None

    @classmethod
    def of(cls, text: str, vector: Vector | None, *, line_id: int = 0, card: int = 0, role: str = "") -> Self:
        return cls(line_id, card, role, Counter(terms(text)), vector)


class LineIndex:
    def __init__(self) -> None:
        self._slots: list[Line | None] = []
        self._free: list[int] = []
        self._vectors = np.zeros((0, 0), dtype=np.float32)
        self._by_card: dict[int, list[int]] = {}
        self._by_role: defaultdict[str, set[int]] = defaultdict(set)
        self._by_term: defaultdict[str, set[int]] = defaultdict(set)
        self._term_count = 0

    def replace(self, card: int, lines: Iterable[Line]) -> None:
        for slot in self._by_card.pop(card, []):
            self._remove(slot)
        if slots := [self._add(line) for line in lines]:
            self._by_card[card] = slots

    def lines_of(self, card: int, role: str) -> list[Line]:
        lines = (self._slots[slot] for slot in self._by_card.get(card, []))
        return [line for line in lines if line and line.role == role]

    def candidates(self, query: Line, roles: Collection[str], count: int) -> list[Line]:
        """The `count` lines nearest in meaning, and the `count` that share the rarest words."""
        slots = np.fromiter((slot for role in roles for slot in self._by_role[role]), dtype=np.intp)
        shared = np.zeros(len(self._slots), dtype=np.float32)
        for term in query.terms:
            shared[list(self._by_term.get(term, ()))] += self._rarity(term)
        rankings = [shared[slots]]
        if query.vector is not None and self._vectors.size:
            rankings.append((self._vectors[: len(self._slots)] @ query.vector)[slots])
        best = {int(slots[at]) for scores in rankings for at in np.argsort(-scores)[:count] if scores[at] > 0}
        return [line for slot in sorted(best) if (line := self._slots[slot])]

    def coverage(self, query: Line, line: Line) -> float:
        """BM25, as a share of what a line of average length with all the query's words would get."""
        if not (shared := query.terms.keys() & line.terms.keys()):
            return 0.0
        damping = K1 * (1 - B + B * line.terms.total() * self._size / self._term_count)
        found = sum(self._rarity(term) * line.terms[term] * (K1 + 1) / (line.terms[term] + damping) for term in shared)
        return min(1.0, found / sum(self._rarity(term) for term in query.terms))

    @property
    def _size(self) -> int:
        return len(self._slots) - len(self._free)

    def _rarity(self, term: str) -> float:
        having = len(self._by_term.get(term, ()))
        return math.log(1 + (self._size + UNSEEN_LINES - having + 0.5) / (having + 0.5))

    def _add(self, line: Line) -> int:
        if not self._free:
            self._free.append(len(self._slots))
            self._slots.append(None)
        slot = self._free.pop()
        self._slots[slot] = line
        self._by_role[line.role].add(slot)
        for term in line.terms:
            self._by_term[term].add(slot)
        self._term_count += line.terms.total()
        self._make_room(len(line.vector) if line.vector is not None else self._vectors.shape[1])
        self._vectors[slot] = 0 if line.vector is None else line.vector
        return slot

    def _remove(self, slot: int) -> None:
        if line := self._slots[slot]:
            self._slots[slot] = None
            self._free.append(slot)
            self._by_role[line.role].discard(slot)
            for term in line.terms:
                self._by_term[term].discard(slot)
                if not self._by_term[term]:
                    del self._by_term[term]
            self._term_count -= line.terms.total()

    def _make_room(self, width: int) -> None:
        rows, columns = self._vectors.shape
        if rows < len(self._slots) or columns < width:
            grown = np.zeros((2 * len(self._slots), width), dtype=np.float32)
            grown[:rows, :columns] = self._vectors
            self._vectors = grown
