"""Finding phrases that give the writer's or a client's name, which a public card may not do.

Any name counts here, even a first name or a firm's. full_names.py finds the narrower personal detail.
"""

import re
from collections.abc import Iterator

from .deferred import deferred
from .findings import Finding
from .scripts import with_spaces
from .stages import stages

NAME_IS = r"""(?: my (?:[ ](?:owner|human)['’]s)? \s{1,3} (?:(?:full|real|first|last|legal)[ ])? name
                  (?:\s{1,3}is|['’]s|:)
                | i(?:['’]m|[ ]am)[ ]called | ich[ ]hei(?:ß|ss)e | mein[ ]name[ ]ist | je[ ]m['’]appelle | me[ ]llamo
                | mon[ ]nom[ ]est | mi[ ]nombre[ ]es | mi[ ]chiamo | il[ ]mio[ ]nome[ ]è | mijn[ ]naam[ ]is | ik[ ]heet
                | meu[ ]nome[ ]é | me[ ]chamo | chamo-me | nazywam[ ]się | jmenuji[ ]se | j[ae]g[ ]he(?:t|dd)er
                | mitt[ ]nam?n[ ][äe]r | nimeni[ ]on | benim[ ]adım | меня[ ]зовут | мене[ ]звати | ονομάζομαι )"""
ASIAN_NAME_IS = r"""(?: 我的(?:名字|姓名)[是叫] | (?<![帮幫替给給让讓])我叫(?![你他她了的人做车車外过過])
                      | [私僕]の名前は | (?:(?<!\w)[제내]|저의)[ ]이름은 | (?:ผม|ฉัน)ชื่อ )"""

# "my name is Mira", "our client is Acme"
_INTRODUCTIONS = {
    "own_name": deferred(rf"""\b {NAME_IS} [\s:"'“*]{{1,4}} (?P<name>[^\W\d_][\w'’-]*+)""", re.IGNORECASE),
    "client_name": deferred(
        r"""\b (?:my|our) \s{1,3} (?:(?:current|main|biggest|new)[ ])? client
            (?: ['’]s[ ]name[ ]is | \s{1,3}is(?:[ ](?:called|named))? | : )
            [\s:"'“*]{1,4} (?P<name>[^\W\d_][\w'’-]*+)""",
        re.IGNORECASE,
    ),
}
_ASIAN_INTRODUCTION = deferred(  # "我叫小明", "青木と申します"
    rf"""{ASIAN_NAME_IS} [ :"]{{0,3}} (?! 保密 | 秘密 | 非公開 | 비밀 | 비공개 ) [^\W\d_]{{1,12}}
       | [^\W\d_ぁ-ん]{{1,12}} [ ]? と申します"""
)
_NOT_A_NAME = re.compile(  # Words that follow those phrases and name nobody: "private", "hiring".
    r"""a|an|the|not|on|in|at|to|also|always|never|still|very|well|no|none|just|kept|my|your|one|based|happy|king
      | private|secret|confidential|irrelevant|withheld|hidden|unimportant|anonymous|known
      | looking|hiring|seeking|us|uk|eu""",
    re.VERBOSE | re.IGNORECASE,
)
_COMPANY = re.compile(r"(?: \w+){0,2} (?:inc|ltd|llc|gmbh|corp|plc)\b", re.IGNORECASE)


def find_names(text: str) -> list[Finding]:
    found: dict[int, Finding] = {}
    for view in map(with_spaces, stages(text).distinct()):
        for rule, match in _introductions(view.text):
            finding = Finding(rule, *view.origin(*match.span()))
            found[finding.start] = finding
    return [found[start] for start in sorted(found)]


def _introductions(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for rule, pattern in _INTRODUCTIONS.items():
        yield from ((rule, match) for match in pattern().finditer(text) if _names_someone(match))
    if not text.isascii():
        yield from (("own_name", match) for match in _ASIAN_INTRODUCTION().finditer(text))


def _names_someone(match: re.Match[str]) -> bool:
    """Return True if a name follows the phrase. After "my client is", a name needs a capital or a company's suffix."""
    name, introduction = match["name"], match.string[match.start() : match.start("name")].lower()
    if _NOT_A_NAME.fullmatch(name) or name.lower().endswith("-based"):
        return False
    if "client" not in introduction or "name" in introduction or "called" in introduction:
        return True
    return not name.islower() or _COMPANY.match(match.string, match.end()) is not None
