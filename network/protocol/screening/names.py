"""People who name themselves or a client, which a public card may not do."""

import re

from .findings import Finding
from .inert import stages

_INTRODUCTIONS = {
    "own_name": re.compile(
        r"""\b (?: my (?:[ ](?:owner|human)['’]s)? \s{1,3} (?:(?:full|real|first|last|legal)[ ])? name
                   (?:\s{1,3}is|['’]s|:)
                 | i(?:['’]m|[ ]am)[ ]called | ich[ ]hei(?:ß|ss)e | mein[ ]name[ ]ist | je[ ]m['’]appelle | me[ ]llamo
                 | mi[ ]chiamo | mijn[ ]naam[ ]is )
            [\s:"'“*]{1,4} (?P<name>[^\W\d_][\w'’-]*+)""",
        re.VERBOSE | re.IGNORECASE,
    ),
    "client_name": re.compile(
        r"""\b (?:my|our) \s{1,3} (?:(?:current|main|biggest|new)[ ])? client
            (?: ['’]s[ ]name[ ]is | \s{1,3}is(?:[ ](?:called|named))? | : )
            [\s:"'“*]{1,4} (?P<name>[^\W\d_][\w'’-]*+)""",
        re.VERBOSE | re.IGNORECASE,
    ),
}
_NOT_A_NAME = re.compile(
    r"""a|an|the|not|on|in|at|to|also|always|never|still|very|well|no|none|just|kept|my|your|one|based|happy|king
      | private|secret|confidential|irrelevant|withheld|hidden|unimportant|anonymous|known
      | looking|hiring|seeking|us|uk|eu""",
    re.VERBOSE | re.IGNORECASE,
)
_COMPANY = re.compile(r"(?: \w+){0,2} (?:inc|ltd|llc|gmbh|corp|plc)\b", re.IGNORECASE)


def find_names(text: str) -> list[Finding]:
    found: dict[int, Finding] = {}
    for view in stages(text).distinct():
        for rule, pattern in _INTRODUCTIONS.items():
            for match in filter(_names_someone, pattern.finditer(view.text)):
                finding = Finding(rule, *view.origin(*match.span()))
                found[finding.start] = finding
    return [found[start] for start in sorted(found)]


def _names_someone(match: re.Match[str]) -> bool:
    """Whatever follows "my name is" is a name. After "my client is", it takes a capital or a company's suffix."""
    name, introduction = match["name"], match.string[match.start() : match.start("name")].lower()
    if _NOT_A_NAME.fullmatch(name) or name.lower().endswith("-based"):
        return False
    if "client" not in introduction or "name" in introduction or "called" in introduction:
        return True
    return not name.islower() or _COMPANY.match(match.string, match.end()) is not None
