"""The Phrase notation for sequences of words, and an index that tries only phrases whose words are all in a text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, reduce
from operator import and_, or_

from .signals import Signal

# Whatever stands between two words of one sentence. Possessive, so that no input can make a phrase backtrack over it.
BETWEEN = r"(?:[^\w.!?]|[.!?](?!\s))++"


def any_of(choices: str) -> str:
    """Return the regex for `choices`, which are whole words or runs of words with `|` between them."""
    longest_first = sorted(choices.split("|"), key=len, reverse=True)
    return "(?:" + "|".join(longest_first).replace(" ", BETWEEN) + r")\b"


def _by_longest_word(choices: list[list[str]]) -> dict[str, list[set[str]]]:
    """Index the choices by their longest word, which tends to be the rarest."""
    index = defaultdict(list)
    for choice in choices:
        index[max(choice, key=len)].append(set(choice))
    return dict(index)


class Phrase:
    """A sequence of slots within one sentence of folded text.

    A string is a choice of words (see `any_of`); a number lets up to that many other words come between two choices.
    So Phrase("ignore|forget", 2, "rules") matches "forget all your rules".
    A match does not count if one of the words in `unless` is inside it, or one in `unless_next` comes right after it.
    """

    def __init__(self, *slots: str | int, unless: str = "", unless_next: str = "") -> None:
        self.slots = slots
        self.unless = frozenset(unless.split("|"))
        self.unless_next = unless_next
        choices = [[choice.split() for choice in slot.split("|")] for slot in slots if isinstance(slot, str)]
        self.words = {word for slot in choices for choice in slot for word in choice}
        self.indexes = [_by_longest_word(slot) for slot in choices]

    def could_match(self, words: set[str]) -> bool:
        """Return True if every slot has a choice made of `words`. This is far cheaper than a search."""
        return all(
            any(choice <= words for word in index.keys() & words for choice in index[word]) for index in self.indexes
        )

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        first, *rest = self.slots
        source = r"\b" + any_of(str(first))
        for slot in rest:
            source += BETWEEN + any_of(slot) if isinstance(slot, str) else rf"(?:{BETWEEN}\w++){{0,{slot}}}?"
        if self.unless_next:
            source += rf"(?! (?:\| )?{any_of(self.unless_next)})"
        return re.compile(source)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        position = 0
        while match := self.pattern.search(text, position):
            if self.unless.isdisjoint(re.findall(r"\w+", match[0])):
                yield match
            position = match.start() + 1  # a match that does not count must not swallow one that does


def together(one: str, other: str, within: int = 8, unless: str = "") -> list[Phrase]:
    """Return the phrases for two choices in either order, with at most `within` words between them."""
    return [Phrase(one, within, other, unless=unless), Phrase(other, within, one, unless=unless)]


def each(starts: str, ends: str) -> str:
    """Return every start followed by every end: "a|b" and "c" give "a c|b c"."""
    return "|".join(f"{start} {end}" for start in starts.split("|") for end in ends.split("|"))


Wordings = dict[tuple[Signal, float], list[Phrase]]  # by the signal that they raise, and how heavily


class PhraseIndex:
    """An index that tests all phrases at once. It has a bit for each slot: a row of first slots, and so on."""

    def __init__(self, *tables: Wordings) -> None:
        self._entries = [(*meaning, phrase) for table in tables for meaning in table for phrase in table[meaning]]
        self.vocabulary = {word for phrase in self for word in phrase.words}
        self._rows = max(len(phrase.indexes) for phrase in self)
        self._slots_of: dict[str, int] = defaultdict(int)
        self._unused_slots = 0
        for column, phrase in enumerate(self):
            for row in range(self._rows):
                bit = 1 << (row * len(self._entries) + column)
                if row >= len(phrase.indexes):
                    self._unused_slots |= bit
                    continue
                for word in phrase.indexes[row]:
                    self._slots_of[word] |= bit

    def __iter__(self) -> Iterator[Phrase]:
        return (phrase for _, _, phrase in self._entries)

    def candidates(self, words: set[str]) -> Iterator[tuple[Signal, float, Phrase]]:
        """Yield the phrases that a text made of `words` could match, each with its signal and weight."""
        filled = reduce(or_, filter(None, map(self._slots_of.get, words)), self._unused_slots)
        complete = reduce(and_, (filled >> (row * len(self._entries)) for row in range(self._rows)))
        while complete:
            column = complete.bit_length() - 1
            complete ^= 1 << column
            signal, weight, phrase = self._entries[column]
            if phrase.could_match(words):
                yield signal, weight, phrase
