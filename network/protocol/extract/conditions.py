"""Tying each offer to the sentences that set its conditions, so that it is never shown without them."""

import re
from bisect import bisect_left

from ..screening.traced import Span
from .sentences import Sentence
from .speech import Act
from .words import has_negation

_WORDS = """
    if unless provided providing assume assumes assuming assumption condition conditions conditional contingent depend
    depends depending dependent only once pending until valid expire expires require requires must except exclude
    excludes excluded excluding exclusive excl caveat catch otherwise upfront
    wenn falls sofern nur vorausgesetzt bedingung bedingungen si s'il s'ils seulement uniquement pourvu sauf solo sólo
    condición condiciones purché condizione soltanto apenas somente mits indien alleen voorwaarde jeśli jeżeli tylko
    warunkiem если только условии якщо eğer şartıyla إذا بشرط אם בתנאי अगर यदि nếu jika asalkan
"""
CONDITION_WORDS = frozenset(_WORDS.split())
CONDITION_PHRASE = re.compile(
    r" (?:(?:as|so) long as|subject to|in (?:return|exchange|that case|advance)|based on|on top|plus (?:vat|tax\w*)"
    r"|you(?:'d|'ll| would| will)?(?: \w+)? (?:need|have) to|(?:i|we)(?:'d|'ll| would| will) (?:\w+ )?need|up front"
    r"|sous réserve|siempre (?:que|y cuando)|a patto|desde que)\b"
)
CONDITION_WITHOUT_SPACES = re.compile(
    r"如果|若|只要|只有|前提|[条條]件|除非|[仅僅]|必[须須]"
    r"|場合|なら|れば|たら|ただし|但し|限り"
    r"|경우|조건|다만|[다으시]면|ถ้า|หาก|เงื่อนไข"
)
POLITE_IF = re.compile(r" (?:(?:know|wonder\w*|ask\w*|see|check) if|if you have (?:any )?questions|if so)\b")
# The opening of a sentence that goes on about the one before it: "That covers two pages", "But you pay for hosting".
FOLLOW_UP = re.compile(
    r" ++(?:that|this|these|those|it|both|you|your|but|however|though|although|when|after|note"
    r"|aber|das|mais|pero|ma|mas|maar)\b"
    r"| *+(?:但|不[过過]|でも|しかし|하지만|แต่)"
)
# A sentence that sets terms wherever it stands: "All prices assume ...", "That only holds if ...".
ABOUT_THE_OFFER = re.compile(
    r" (?:(?:the|this|that|these|those|all|both|my|our) (?:\w+ )?(?:price|offer|quote|rate|fee|figure|estimate)s?"
    r"|(?:only|that|this) (?:holds|applies|stands)|(?:one|a|the|our|my) (?:condition|caveat|catch))\b"
    r"|\A (?:only|it|this|that|but|however)\b"
    r"| (?:provided|assum(?:es?|ing)|conditions?|conditional|contingent|subject to|(?:as|so) long as"
    r"|only(?: \w+)? if)\b"
)
MOST_TIED = 24  # sentences; more than can fit


class Conditions:
    """The offers among a text's sentences, and what each must be shown with. A sentence with a price counts as one."""

    def __init__(self, sentences: list[Sentence], acts: list[Act], prices: list[Span]) -> None:
        self._sentences = sentences
        self._numbers = {sentence.start: number for number, sentence in enumerate(sentences)}
        starts = sorted(start for start, _ in prices)
        self.offers = {
            number
            for number, (sentence, act) in enumerate(zip(sentences, acts, strict=True))
            if act is Act.OFFER or bisect_left(starts, sentence.start) < bisect_left(starts, sentence.end)
        }
        self._conditional: set[int] = set()
        self._ties: dict[int, list[int]] = {}
        self._general: list[int] = []
        if self.offers and len(sentences) > 1:
            self._conditional = {number for number, sentence in enumerate(sentences) if sets_a_condition(sentence)}
            self._general = [n for n in sorted(self._conditional) if ABOUT_THE_OFFER.search(sentences[n].spaced)]
            self._tie_neighbours(acts)
            self._tie_lists()

    @property
    def has_ties(self) -> bool:
        """Return True if some offer needs another sentence beside it."""
        return not self.offers.isdisjoint(self._ties)

    def shown_with(self, number: int, *, lead_ins: bool) -> set[int] | None:
        """Return the sentence and all that it needs, or None if they are too many. `lead_ins` adds those of lists."""
        found = {number}
        if lead_ins and (lead_in := self._sentences[number].lead_in):
            found.add(self._numbers[lead_in.start])
        if self.offers.isdisjoint(found):
            return found
        waiting = list(found)
        while waiting:
            current = waiting.pop()
            needed = self._ties.get(current, [])[: MOST_TIED + 1]
            if current in self.offers:
                needed += self._general[: MOST_TIED + 1]
            if lead_ins and (lead_in := self._sentences[current].lead_in):
                needed.append(self._numbers[lead_in.start])
            waiting += set(needed) - found
            found.update(needed)
            if len(found) > MOST_TIED:
                return None
        return found

    def _tie_neighbours(self, acts: list[Act]) -> None:
        """Tie a run of offers to the conditions just before it, and to those that follow any of its sentences."""
        numbers = [number for number, act in enumerate(acts) if act is not Act.COURTESY or number in self.offers]
        for order, goes_on in ((numbers, self._conditional.__contains__), (numbers[::-1], self._qualifies)):
            nearest = None
            for number in order:
                if nearest is not None and (number in self.offers or goes_on(number)):
                    self._ties.setdefault(number, []).append(nearest)
                if goes_on(number):
                    nearest = number
                elif number not in self.offers and not self._opens_list(number):
                    nearest = None

    def _tie_lists(self) -> None:
        """Tie a line such as "on these conditions:" and its items to each other."""
        for number, sentence in enumerate(self._sentences):
            if sentence.lead_in and (lead_in := self._numbers[sentence.lead_in.start]) in self._conditional:
                self._ties.setdefault(lead_in, []).append(number)
                self._ties.setdefault(number, []).append(lead_in)

    def _opens_list(self, number: int) -> bool:
        return self._sentences[number].lowered.endswith(":") and number + 1 in self.offers

    def _qualifies(self, number: int) -> bool:
        """Return True if the sentence could limit an offer that stands before it."""
        sentence = self._sentences[number]
        if number in self._conditional or FOLLOW_UP.match(sentence.spaced):
            return True
        return not sentence.lead_in and has_negation(sentence.lowered)


def sets_a_condition(sentence: Sentence) -> bool:
    if not sentence.lowered.isascii() and CONDITION_WITHOUT_SPACES.search(sentence.lowered):
        return True
    words = POLITE_IF.sub(" ", sentence.spaced) if " if " in sentence.spaced else sentence.spaced
    return not CONDITION_WORDS.isdisjoint(words.split()) or CONDITION_PHRASE.search(words) is not None
