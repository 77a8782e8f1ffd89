"""The search index in a process's memory. It compares a query with every line, which NumPy does quickly."""

import sys
import threading
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from network.matching.index import Busy, Entry, Hit, Kind, LineIndex
from network.matching.vectors import Vector

BLOCK = 8192  # vectors are kept in blocks, so that growing never needs room for a second copy
PER_TERM = 1e-4  # what each of a line's terms takes from its score, which only settles ties


class MemoryIndex(LineIndex):
    def __init__(self) -> None:
        self._updating, self._using = threading.Lock(), threading.Lock()
        self._versions: dict[str, int] = {}
        self._stores = {kind: _Store() for kind in Kind}

    def versions(self) -> dict[str, int]:
        return dict(self._versions)

    @contextmanager
    def updating(self, wait_seconds: float | None = None) -> Iterator[dict[str, int]]:
        if not self._updating.acquire(timeout=-1 if wait_seconds is None else wait_seconds):
            raise Busy
        try:
            yield (versions := self.versions())
            self._versions = versions
        finally:
            self._updating.release()

    def replace(self, kind: Kind, documents: Collection[int], entries: Sequence[Entry]) -> None:
        with self._using:
            for document in documents:
                self._stores[kind].remove(document)
            for entry in entries:
                self._stores[kind].add(entry)

    def nearest(self, kind: Kind, vectors: Sequence[Vector], count: int) -> list[list[Hit]]:
        with self._using:
            store = self._stores[kind]
            return [store.best(cosines, count) for cosines in store.cosines(np.stack(vectors))] if vectors else []

    def sharing_words(self, kind: Kind, queries: Sequence[Mapping[str, float]], count: int) -> list[list[Hit]]:
        with self._using:
            store = self._stores[kind]
            return [store.best(store.shared_weights(terms), count) for terms in queries]

    def optimise(self) -> None:
        """There is nothing to build."""

    def clear(self) -> None:
        with self._updating, self._using:
            self._versions, self._stores = {}, {kind: _Store() for kind in Kind}


class _Store:
    """The lines of one kind, each in a numbered slot. An empty slot has no words and no vector."""

    def __init__(self) -> None:
        self._lines, self._documents, self._lengths, self._has_vector = array("q"), array("q"), array("f"), array("b")
        self._terms: list[tuple[str, ...]] = []
        self._blocks: dict[int, Vector] = {}
        self._free: list[int] = []
        self._by_document: dict[int, tuple[int, ...]] = {}
        self._by_term: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))

    def cosines(self, vectors: Vector) -> Vector:
        """Return a row for each vector and a column for each slot, with NaN where the slot has no vector."""
        size = len(self._lines)
        cosines = np.empty((len(vectors), size), dtype=np.float32)
        for number, block in self._blocks.items():
            start = number * BLOCK
            cosines[:, start : start + BLOCK] = (block[: size - start] @ vectors.T).T
        cosines[:, ~np.array(self._has_vector, dtype=bool)] = np.nan
        return cosines

    def shared_weights(self, terms: Mapping[str, float]) -> Vector:
        """Return the weight of the terms that each slot has, or NaN if it has none of them."""
        shared = np.zeros(len(self._lines), dtype=np.float32)
        for term in terms.keys() & self._by_term.keys():
            shared[np.array(self._by_term[term])] += terms[term]
        return np.where(shared > 0, shared - PER_TERM * np.array(self._lengths, dtype=np.float32), np.nan)

    def best(self, scores: Vector, count: int) -> list[Hit]:
        slots = np.flatnonzero(~np.isnan(scores))
        if len(slots) > count:
            slots = slots[np.argpartition(-scores[slots], count)[:count]]
        slots = slots[np.argsort(-scores[slots], kind="stable")]
        found = zip(slots.tolist(), scores[slots].tolist(), strict=True)
        return [Hit(self._lines[slot], self._documents[slot], score) for slot, score in found]

    def add(self, entry: Entry) -> None:
        if not self._free:
            self._free.append(len(self._lines))
            self._terms.append(())
            for column in (self._lines, self._documents, self._lengths, self._has_vector):
                column.append(0)
        slot = self._free.pop()
        self._lines[slot], self._documents[slot] = entry.line, entry.document
        self._terms[slot], self._lengths[slot] = tuple(map(sys.intern, entry.terms)), len(entry.terms)
        self._by_document[entry.document] = (*self._by_document.get(entry.document, ()), slot)
        for term in self._terms[slot]:
            self._by_term[term].append(slot)
        if entry.vector is not None:
            if slot // BLOCK not in self._blocks:
                self._blocks[slot // BLOCK] = np.zeros((BLOCK, len(entry.vector)), dtype=np.float32)
            self._blocks[slot // BLOCK][slot % BLOCK], self._has_vector[slot] = entry.vector, True

    def remove(self, document: int) -> None:
        for slot in self._by_document.pop(document, ()):
            for term in self._terms[slot]:
                slots = self._by_term[term]
                slots[int(np.argmax(np.array(slots) == slot))] = slots[-1]
                slots.pop()
                if not slots:
                    del self._by_term[term]
            self._terms[slot], self._has_vector[slot] = (), False
            self._free.append(slot)
