"""Finding the phrases that announce a detail, such as "date of birth", at little cost to text that has none."""

from collections.abc import Iterator

from .scripts import LETTER
from .traced import Span, Traced


class Cues:
    """Phrases that are found as whole words, in any case. A space or a mark in one stands for any space or mark."""

    def __init__(self, phrases: str) -> None:
        """Index the phrases, which are separated by commas, by their longest word."""
        self._by_word: dict[str, list[str]] = {}
        self._unspaced: list[str] = []
        for written in phrases.split(","):
            phrase = Traced(" ".join(written.split())).letters
            if LETTER.search(phrase):
                self._unspaced.append(phrase)
            else:
                self._by_word.setdefault(max(phrase.split(), key=len), []).append(f" {phrase.strip()} ")
        self._words = frozenset(self._by_word)

    def find(self, view: Traced) -> list[Span]:
        """Return the spans of the phrases in order, leaving out any that lies inside another."""
        words = self._words & view.vocabulary
        if not words and view.letters.isascii():
            return []
        padded = f" {view.letters} "
        phrases = (phrase for word in words for phrase in self._by_word[word])
        found = [(at, at + len(phrase) - 2) for phrase in phrases for at in places_of(phrase, padded)]
        if not view.letters.isascii():
            present = filter(view.letters.__contains__, self._unspaced)
            found += [(at, at + len(phrase)) for phrase in present for at in places_of(phrase, view.letters)]
        spans: list[Span] = []
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if not spans or end > spans[-1][1]:
                spans.append((start, end))
        return spans


def places_of(phrase: str, text: str) -> Iterator[int]:
    """Yield each position at which the phrase starts."""
    start = -1
    while (start := text.find(phrase, start + 1)) >= 0:
        yield start
