"""Cleans the searches that operators paste from GitHub, which may have brackets, AND and OR."""

import re
from itertools import accumulate

from network.sources.base import SourceError

_TERM = re.compile(r"""(?:"[^"]*+"|[^\s()"])++|["()]""")
_OPERATORS = ("AND", "OR")
_PULL_REQUESTS = re.compile(r"(is|type):(pr|pull-request)", re.IGNORECASE)
# github.py sets dates and order itself. GitHub's own pages put them into the address.
_DATE_OR_ORDER = re.compile(r"-?(sort|created|updated):", re.IGNORECASE)


def terms(query: str) -> list[str]:
    """Split a query into qualifiers, keywords, operators and brackets. Quoted text stays whole."""
    return _TERM.findall(query)


def is_advanced(query: str) -> bool:
    """Return True if the API understands the query only with `advanced_search`."""
    return not {"(", *_OPERATORS}.isdisjoint(terms(query))


def as_one_term(query: str) -> str:
    """Put the query in brackets if needed, so that a qualifier beside it covers both sides of an OR."""
    return f"({query})" if is_advanced(query) else query


def cleaned(query: str) -> str:
    """Remove dates and sort order from the query, and any operators and brackets that are then left empty."""
    _check(terms(query))
    kept: list[str] = []
    for term in terms(f"({query})"):
        if term == ")" and kept[-1] in _OPERATORS:
            kept.pop()
        if term == ")" and kept[-1] == "(":
            kept.pop()
        elif not (_DATE_OR_ORDER.match(term) or (term in _OPERATORS and kept[-1] in ("(", *_OPERATORS))):
            kept.append(term)
    inner = kept[1:-1]
    gaps = ["" if before == "(" or term == ")" else " " for before, term in zip(kept, inner, strict=False)]
    return "".join(gap + term for gap, term in zip(gaps, inner, strict=True))


def _check(found: list[str]) -> None:
    if any(map(_PULL_REQUESTS.fullmatch, found)):
        raise SourceError("Only issues are read, so the query should not ask for pull requests.")
    depths = list(accumulate((term == "(") - (term == ")") for term in found)) or [0]
    if '"' in found or min(depths) < 0 or depths[-1]:  # or it could end the brackets that are put around it
        raise SourceError("The query has a bracket or a quotation mark without its partner.")
