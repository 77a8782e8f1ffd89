"""Tying each offer to the sentences that set its conditions, so that it is never shown without them."""

import re
from bisect import bisect_left

from ..screening.traced import Span
from .sentences import Sentence
from .speech import Act
from .words import has_negation

CONDITION_WORDS = (
    r"if|unless|provided|providing|assum\w+|(?:as|so) long as|subject to|condition\w*|contingent|depend\w*|only|once"
    r"|in (?:return|exchange|that case)|based on|pending|until|valid|expires?|requires?|must|except|exclu\w+|excl"
    r"|on top|plus (?:vat|tax\w*)|caveat|catch|otherwise|upfront|up front|in advance"
    r"|you(?:'d|'ll| would| will)?(?: \w+)? (?:need|have) to|(?:i|we)(?:'d|'ll| would| will) (?:\w+ )?need"
    r"|wenn|falls|sofern|nur|vorausgesetzt|bedingung\w*|si|s'ils?|seulement|uniquement|pourvu|sous réserve|sauf"
    r"|solo|sólo|siempre (?:que|y cuando)|condici[oó]n\w*|purché|a patto|condizione|soltanto|desde que|apenas|somente"
    r"|mits|indien|alleen|op voorwaarde|jeśli|jeżeli|tylko|pod warunkiem|если|только|при условии|якщо|eğer|şartıyla"
    r"|إذا|بشرط|אם|בתנאי|अगर|यदि|nếu|jika|asalkan"
)
UNSPACED_CONDITION = (
    r"如果|若|只要|只有|前提|[条條]件|除非|[仅僅]|必[须須]"
    r"|場合|なら|れば|たら|ただし|但し|限り"
    r"|경우|조건|다만|[다으시]면|ถ้า|หาก|เงื่อนไข"
)
CONDITION = re.compile(rf" (?:{CONDITION_WORDS})(?!\w)")
CONDITION_WITHOUT_SPACES = re.compile(UNSPACED_CONDITION)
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
    r"|\A (?:only|provided|assuming|subject to|(?:as|so) long as)\b"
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
    return bool(CONDITION.search(sentence.spaced) and CONDITION.search(POLITE_IF.sub(" ", sentence.spaced)))
