"""Finds the words of a post that say what is wanted: in "I'm a florist and need a bookkeeper", the second trade."""

import re

from network.matching.words import terms

ASKED_FOR, FOR_WHOM, ASIDE = 1.7, 0.4, 0.3

_WORD = r"[^\s.,;!?]{1,40}"
_ASKED_FOR = re.compile(
    rf"""\b(?:looking[ ]for|needs?|hire|hiring|seeking|seeks|recommend|wants?|know|after|commission|pay|find
            |some(?:one|body)[ ](?:to|who)|who[ ]can)(?:[ ]{_WORD}){{1,6}}
       | (?<!\S)(?:{_WORD}[ ]){{1,3}}(?:wanted|needed|required|sought)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_FOR_WHOM = re.compile(r"(?<!looking)(?<!searching) (?:for|für|para|pour|для) ", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.,;:!?](?:\s|$)|\s(?:and|but|so)\s")
_ASIDE = re.compile(
    r"""^(?:(?:i'm|i[ ]am|we're|we[ ]are|as|being|(?:i|we)[ ](?:run|own))[ ]an?
           |(?:i|we)[ ](?:do|teach|sell|make|build|offer|consult)|no|not)[ ]
       | \b(?:already|by[ ](?:trade|day)
             |(?:is|are)[ ](?:all[ ])?(?:sorted|done|finished|ready|booked|fine|covered))\b""",
    re.VERBOSE | re.IGNORECASE,
)


def of(passage: str) -> dict[str, float]:
    """Return a weight for each term: higher if it is asked for, lower if it describes the author or finished work."""
    passage = passage.replace("’", "'")
    weights: dict[str, float] = {}
    for clause in _CLAUSE_END.split(passage):
        weight = ASIDE if _ASIDE.search(clause.strip()) else 1
        weights |= {term: max(weight, weights.get(term, 0)) for term in terms(clause)}
    return weights | dict.fromkeys(terms(" ".join(_ASKED_FOR.findall(passage))), ASKED_FOR)


def on_card(line: str) -> dict[str, float]:
    """Return a weight for each term: lower for those that say whom the work is for: "Bookkeeping for florists"."""
    work = _FOR_WHOM.split(line, maxsplit=1)[0]
    return dict.fromkeys(terms(line), FOR_WHOM) | dict.fromkeys(terms(work), 1)


def without_asides(passage: str) -> str:
    """Return the passage without its clauses about the author or finished work, unless they are most of it."""
    clauses = _CLAUSE_END.split(passage.replace("’", "'"))
    kept = ", ".join(clause for clause in clauses if _ASKED_FOR.search(clause) or not _ASIDE.search(clause.strip()))
    return kept if 0.3 * len(passage) < len(kept) and any(_ASIDE.search(each.strip()) for each in clauses) else passage
