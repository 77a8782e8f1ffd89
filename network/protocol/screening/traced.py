"""Text that records its edits, so that a position in it can be mapped back to what the sender wrote."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

Span = tuple[int, int]
Edit = tuple[int, int, str]  # start, end, replacement

_OTHER_MARK = re.compile(r"[^\x00-\x7f](?<=[\W\d])")
_ONLY_LETTERS = bytes(byte if byte > 127 or chr(byte).isalpha() else ord(" ") for byte in range(256))


class _Change(NamedTuple):
    start: int
    end: int
    old_start: int
    old_end: int


@dataclass(frozen=True, eq=False, repr=False)
class Traced:
    """One version of a text, with the version that it was made from and the changes between the two."""

    text: str
    source: "Traced | None" = None
    changes: tuple[_Change, ...] = ()
    spacings: list["Traced"] = field(default_factory=list)  # kept here by `scripts.spacings`, which many rules call

    @property
    def root(self) -> "Traced":
        """Return the text as it was written."""
        return self.source.root if self.source else self

    @cached_property
    def lowered(self) -> str:
        """Return the text in lower case, at the same positions. The dotted capital I would otherwise grow."""
        return self.text.replace("İ", "i").lower()

    @cached_property
    def ascii(self) -> bytes:
        """Return `lowered` as bytes, with "?" for what is not ASCII. Bytes translate many times faster than text."""
        return self.lowered.encode("ascii", "replace")

    @cached_property
    def letters(self) -> str:
        """Return `lowered` with a space for everything that is not a letter."""
        text = self.lowered if self.text.isascii() else _OTHER_MARK.sub(" ", self.lowered)
        return text.encode().translate(_ONLY_LETTERS).decode()

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Return the words of `letters`. Looking many words up here is much quicker than `mentions`."""
        return frozenset(self.letters.split())

    @cached_property
    def words(self) -> list[str]:
        return self.text.split()

    @cached_property
    def long_words(self) -> str:
        """Return the words that are long enough to contain a key, joined by spaces. Most prose has none."""
        return " ".join([word for word in self.words if len(word) >= 12])

    def in_long_words(self, pattern: re.Pattern[str], least: int) -> Iterator[re.Match[str]]:
        """Yield the matches in words of `least` characters or more (12 or over). The pattern must match no space."""
        end = 0
        for word in self.long_words.split():
            if len(word) >= least:
                start = self.text.index(word, end)
                end = start + len(word)
                yield from pattern.finditer(self.text, start, end)

    def starting_with(self, hints: Iterable[str], pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield the matches of a pattern that must start with one of `hints`, trying it only at those places."""
        starts = []
        for hint in hints:
            start = -1
            while (start := self.lowered.find(hint, start + 1)) >= 0:
                starts.append(start)
        end = 0
        for start in sorted(starts):
            if start >= end and (match := pattern.match(self.text, start)):
                end = match.end()
                yield match

    @property
    def written(self) -> list[Span]:
        """Return the spans in which the text differs from its source."""
        return [(change.start, change.end) for change in self.changes]

    def mentions(self, hints: Iterable[str]) -> bool:
        """Return True if `lowered` contains one of `hints`. Rules ask this first, since a pattern is much slower."""
        return any(map(self.lowered.__contains__, hints))

    def edit(self, edits: Iterable[Edit]) -> "Traced":
        """Apply edits that are in order and do not overlap. Returns `self` when they change nothing."""
        pieces: list[str] = []
        changes: list[_Change] = []
        read = written = 0
        for start, end, replacement in edits:
            if replacement == self.text[start:end]:
                continue
            pieces += self.text[read:start], replacement
            written += start - read
            changes.append(_Change(written, written + len(replacement), start, end))
            read, written = end, written + len(replacement)
        if not changes:
            return self
        return Traced("".join(pieces) + self.text[read:], self, tuple(changes))

    def sub(self, pattern: re.Pattern[str], replace: str | Callable[[re.Match[str]], str] = "") -> "Traced":
        return self.edit(
            (match.start(), match.end(), replace if isinstance(replace, str) else replace(match))
            for match in pattern.finditer(self.text)
        )

    def origin(self, start: int, end: int, within: "Traced | None" = None) -> Span:
        """Return the span that `text[start:end]` was made from, in the original or in the earlier version `within`."""
        if self.source is None or self is within:
            return start, end
        return self.source.origin(self._source_of(start)[0], self._source_of(max(start, end - 1))[1], within)

    def edits_at_origin(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Yield edits of this version as edits of the original. One that touches part of a character takes it all."""
        done = 0
        for start, end, replacement in edits:
            first, last = self.origin(start, end)
            yield max(first, done), max(last, done), replacement
            done = max(last, done)

    def _source_of(self, position: int) -> Span:
        index = bisect_right(self.changes, position, key=lambda change: change.start)
        if index:
            change = self.changes[index - 1]
            if position < change.end and change.end - change.start != change.old_end - change.old_start:
                return change.old_start, change.old_end
            position += change.old_end - change.end
        return position, position + 1
