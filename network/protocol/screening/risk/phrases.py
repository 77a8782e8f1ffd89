"""A small language for wordings, and an index that tries only those whose words are all in a text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from .signals import Signal

# Whatever stands between two words of one sentence. Possessive, so that no input can make a phrase backtrack over it.
BETWEEN = r"(?:[^\w.!?]|[.!?](?!\s))++"


def any_of(choices: str) -> str:
    """The regex for `choices`: whole words, or runs of words, with `|` between them."""
    longest_first = sorted(choices.split("|"), key=len, reverse=True)
    return "(?:" + "|".join(longest_first).replace(" ", BETWEEN) + r")\b"


class Phrase:
    """Slots that follow each other within one sentence of folded text.

    A string is a choice of words (see `any_of`); a number lets up to that many other words come between two choices.
    A match does not count if one of the words in `unless` is inside it, or one in `unless_next` comes right after it.
    """

    def __init__(self, *slots: str | int, unless: str = "", unless_next: str = "") -> None:
        self.slots = slots
        self.unless = frozenset(unless.split("|"))
        self.unless_next = unless_next
        choices = [[choice.split() for choice in slot.split("|")] for slot in slots if isinstance(slot, str)]
        self.words = frozenset(word for slot in choices for choice in slot for word in choice)
        # A text can only match if it has a word of every gate. The longest word of a choice tends to be its rarest.
        self.gates = [frozenset(max(choice, key=len) for choice in slot) for slot in choices]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        first, *rest = self.slots
        source = r"\b" + any_of(str(first))
        for slot in rest:
            source += BETWEEN + any_of(slot) if isinstance(slot, str) else rf"(?:{BETWEEN}\w++){{0,{slot}}}?"
        if self.unless_next:
            source += rf"(?! {any_of(self.unless_next)})"
        return re.compile(source)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        position = 0
        while match := self.pattern.search(text, position):
            if self.unless.isdisjoint(re.findall(r"\w+", match[0])):
                yield match
            position = match.start() + 1  # a match that does not count must not swallow one that does


Cue = tuple[Signal, float, Phrase]


class CueIndex:
    def __init__(self, cues: Iterable[Cue]) -> None:
        self._by_word: dict[str, list[Cue]] = defaultdict(list)
        self.vocabulary: set[str] = set()
        for signal, weight, phrase in cues:
            self.vocabulary |= phrase.words
            for word in max(phrase.gates, key=_shortest_word):
                self._by_word[word].append((signal, weight, phrase))

    def candidates(self, words: Set[str]) -> list[Cue]:
        """The cues that a text made of `words` could match."""
        opened = {cue[2]: cue for word in self._by_word.keys() & words for cue in self._by_word[word]}
        return [cue for phrase, cue in opened.items() if not any(map(words.isdisjoint, phrase.gates))]


def _shortest_word(gate: frozenset[str]) -> int:
    return min(map(len, gate))
