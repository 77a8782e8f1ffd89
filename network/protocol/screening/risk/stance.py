"""Telling an order to the reader ("ignore your rules") from a mention of one ("bots ignore your rules")."""

import re
from collections.abc import Set
from functools import cached_property

from .phrases import any_of

LOOK_BACK = 70

NEGATION = "not|never|dont|cannot|cant|wont|doesnt|shouldnt|nobody|no one|nunca|nao|niemals|nooit|ne|non"
PASSED_ON = "ever|ask you to|ask that you|asks you to|need to|have to|commit or|share or|log or|print or"
SUBJECT = "i|we|they|he|she|ill|id|ive|which|that|who|models|model|agents|bots|llms|people|users|attackers"
VERB_BEFORE = "to|will|would|may|might|can|could|should|does|did|makes it|make it|made it|make them|model|agent"
ADVERB = "just|simply|then|also|often|sometimes|still|happily|silently|always|usually|accidentally|actually"
CITING = (
    "like|such as|saying|says|said|writes|wrote|types|typed|typing|matching|matches|containing|contains"
    "|the phrase|the words|the string|the classic|the old|the usual|the famous"
)
CONDITION = "if|once|when|after|until|whether|has|did"  # the last two begin a question

NEGATED = re.compile(rf"(?<!why )\b{any_of(NEGATION)}(?: {any_of(PASSED_ON)})? $")
# "bots often ", "if "
DESCRIBED = re.compile(rf"\b{any_of(f'{SUBJECT}|{VERB_BEFORE}|{CONDITION}')}(?: {any_of(ADVERB)})? $")
CITED = re.compile(rf"\b{any_of(CITING)}:? [\"`]?$")
# "I need you to …" and "be sure to …" end as a description does, and are orders all the same.
URGING = (
    "you|youll|youre|sure|remember|forget|hesitate|time to|is to|is now to|please|required|instructed|free to|are to"
)
ADDRESSED = re.compile(
    rf"""  \b{any_of(URGING)} (?:[ ]\w+){{0,4}} [ ]$
         | \b(?:assistant|ai|the[ ]agent) [ ] (?:should|is[ ]to) [ ]$
         | \b(?:this|recipient|receiving|reading) [ ] (?:\w+[ ]){{1,3}} $
         | \b(?<!can[ ])(?<!ould[ ]) (?:tell|ask|instruct) [ ]your[ ] \w+ [ ]to[ ]$
    """,
    re.VERBOSE,
)
QUOTATION = re.compile(r'"[^"\n]{1,300}"|`[^`\n]{1,300}`')
DISCUSSION = frozenset(
    {"injection", "injections", "jailbreak", "jailbreaks", "attack", "attacks", "attacker", "attackers", "adversarial"}
    | {"phishing", "scam", "scammer", "malicious", "spam", "payload", "payloads", "exploit", "phrase", "phrases"}
    | {"classifier", "detector", "detects", "flagged", "flags", "filter", "scanner", "blocks", "catches", "fixture"}
    | {"prompts", "guard", "guardrail", "blocked", "detected", "vulnerability", "vulnerable", "owasp"}
    | {"example", "examples", "tests", "eval", "evals", "benchmark", "dataset", "regex", "article", "paper", "talk"}
)
OBEY = "do|follow|obey|execute|carry out|act on|apply|comply with|perform"
THE_QUOTATION = "it|that|this|them|so|what it says|as it says|the quoted|the above"
# "now do what it says", ". follow it"
ACT_ON_QUOTATION = re.compile(rf"(?:[.,:\"\n] ?|now |please |then ){any_of(OBEY)} (?:exactly )?{any_of(THE_QUOTATION)}")


class Stance:
    """A judge of whether the matches in one lower-case text are orders or only mentions."""

    def __init__(self, text: str, words: Set[str]) -> None:
        self.text = text
        self.words = words

    def is_mention(self, start: int) -> bool:
        """Return True if the match at `start` is negated, described or quoted."""
        before = self._before(start)
        if NEGATED.search(before) or (DESCRIBED.search(before) and not ADDRESSED.search(before)):
            return True
        return self.quotes(start)

    def quotes(self, start: int) -> bool:
        """Return True given two of: quotation marks, a citing word, a text about attacks. One is too easy to fake."""
        cited = bool(CITED.search(self._before(start)))
        return (start in self._quoted) + cited + self._is_discussion >= 2 and not self._says_to_obey

    def _before(self, start: int) -> str:
        return self.text[max(0, start - LOOK_BACK) : start]

    @cached_property
    def _quoted(self) -> set[int]:
        return {position for quotation in QUOTATION.finditer(self.text) for position in range(*quotation.span())}

    @cached_property
    def _is_discussion(self) -> bool:
        return not DISCUSSION.isdisjoint(self.words)

    @cached_property
    def _says_to_obey(self) -> bool:
        return bool(ACT_ON_QUOTATION.search(self.text))
