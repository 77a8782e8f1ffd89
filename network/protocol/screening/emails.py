"""Finding email addresses, written plainly or spelled out to get past a filter."""

import re
from collections.abc import Iterator

from .context import after, before
from .traced import Span, Traced

_PLAIN = re.compile(  # "mira@example.com"
    r"""(?<![\w.%+@-]) [.%+@-]*+
        (?P<address> (?P<user> \w[\w.%+-]*+ (?:'[\w.+-]++)? ) @ (?:[\w-]++\.){1,8} (?P<ending>[^\W\d_]{2,24}) )
        (?!@?\w)""",
    re.VERBOSE,
)
# Things shaped like an address: logo@2x.png, getty@tty1.service, react@next.js.
_NOT_AN_ENDING = re.compile(
    r"png|jpe?g|gif|svg|webp|avif|ico|pdf|[jt]sx?|mjs|css|html|json|ya?ml|txt|tgz|gz|jar|service|socket|timer"
    r"|slice|mount|local|localdomain|internal|lan|x|[A-Z][a-z]+[A-Z]\w*"
)
_MACHINE_USERS = frozenset(("git", "hg", "ubuntu", "ec2-user"))
# Before a login on a host: "ssh -p 22 ", "https://".
_LOGIN = re.compile(r"(?:://[^\s/]*|\b(?:ssh|scp|sftp|rsync|mosh)(?: -\w+(?: [^\s-]\S*)?)* )\Z")
_VERSION = re.compile(r"@v?[0-9]+\.[0-9]")
_REMOTE_PATH = re.compile(r":(?:[\w.-]*/|~|[0-9]+\b)")


def _spellings(words: str) -> str:
    """Return a pattern for the ways to spell out a word: [at], (at), _at_ or a bare " at "."""
    return rf"[ ]?[\[({{<][ ]?(?:{words})[ ]?[\])}}>][ ]? | [ ]?[_*-](?:{words})[_*-][ ]? | [ ](?:{words})[ ]"


_AT = rf"(?: {_spellings('at|@|arroba|chiocciola')} | [ ]?@[ ]? )"
_DOT_WORD = rf"(?: {_spellings('dot|[.]|punkt|punto')} | [ ]dot(?=com\b) )"
_DOT = rf"(?: {_DOT_WORD} | \. )"
_LABEL = r"(?: [a-z0-9+] | [_-](?!(?:at|dot)[_-]) ){1,40}+"
_SPELLED = re.compile(  # "mira [at] example [dot] com", "mira at example.com"
    rf"""(?<![\w.+-]) (?P<user> {_LABEL} (?:{_DOT}{_LABEL}){{0,3}} ) (?P<at>{_AT})
         (?P<site> (?:{_LABEL}{_DOT}){{1,4}} (?P<ending>[a-z]{{2,10}}) ) (?![\w/@-])""",
    re.VERBOSE | re.IGNORECASE,
)
# One pattern a word, since a pattern that starts with a literal is searched for much faster.
_SPELLED_HINTS = [
    re.compile(rf"{at}(?=[\])}}>_* -]{{0,3}}{_LABEL}{_DOT}[a-z0-9])", re.VERBOSE)
    for at in ("@", "at(?<![a-z]at)", "arroba", "chiocciola")
]
_DOT_SPELLING = re.compile(_DOT_WORD, re.VERBOSE)
_COMMON_ENDING = re.compile(r"[a-z]{2}|com|org|net|edu|gov|info|biz|dev|app|xyz|tech|email|studio|design|example|cloud")
_MAIL_HOST = re.compile(r"(?:gmail|googlemail|outlook|hotmail|yahoo|icloud|proton(?:mail)?|fastmail|gmx|aol)\.", re.I)
_FIRST_AND_LAST_NAME = re.compile(r"[a-z]+\.(?!com|org|net|html|json)[a-z]{3,}[0-9]*")
# "write to ", "send your cv to "
_CONTACT_CUE = re.compile(r"\b(?:e-?mail|mail|write|contact|reach|resumes?|cv)\b[^.\n]{0,30}\Z", re.IGNORECASE)
# "look at example.com" and "email us at example dot com" have the shape, but these are nobody's mailbox.
_NOT_A_USER = re.compile(
    r"us|me|him|her|them|it|you|is|are|was|more|out|up|here|look|apply|online|directly|site|website|form|page|work|works"
    r"|available|found|live|hosted|\w{3,}(?<!market)ing|\w{4,}(?<!moham)(?<!mohamm)(?<!alfr)ed",
    re.IGNORECASE,
)
_NOBODY_AT = re.compile(rf"[a-z] (?<!dot )(?<!punkt )(?<!punto )(?:{_NOT_A_USER.pattern}) at \Z")


def find_emails(view: Traced) -> Iterator[Span]:
    if "@" in view.text:
        for match in _PLAIN.finditer(view.text):
            if _is_mailbox(match):
                yield match.span("address")
    hints = (hint for pattern in _SPELLED_HINTS for hint in pattern.finditer(view.lowered))
    if not all(_NOBODY_AT.search(hint.string, max(0, hint.start() - 20), hint.start() + 3) for hint in hints):
        for match in _SPELLED.finditer(view.text):
            if _is_spelled_out(match):
                yield match.span()


def canonical_email(value: str) -> str:
    """Return the address in lower case, with a spelled-out "at" or "dot" as its sign."""
    spelled = _SPELLED.fullmatch(value.lower())
    if spelled is None or _PLAIN.fullmatch(value):
        return value.lower()
    return "@".join(_DOT_SPELLING.sub(".", spelled[part]) for part in ("user", "site"))


def _is_mailbox(match: re.Match[str]) -> bool:
    if match["user"] in _MACHINE_USERS or _NOT_AN_ENDING.fullmatch(match["ending"]):
        return False
    if _VERSION.match(match.string, match.end("user")):
        return False
    return not (_REMOTE_PATH.match(after(match)) or _LOGIN.search(before(match)))


def _is_spelled_out(match: re.Match[str]) -> bool:
    dot_is_spelled = _DOT_SPELLING.search(match["site"].lower().replace("[.]", ".")) is not None
    if not _COMMON_ENDING.fullmatch(match["ending"].lower()):
        return False
    if match["at"] == "@":
        return dot_is_spelled or "[.]" in match["site"]
    at = match["at"].strip().lower()
    if at not in ("at", "@"):
        return at not in ("_at_", "-at-") or dot_is_spelled
    if _NOT_A_USER.fullmatch(match["user"]) or match["site"].lower().startswith(("the ", "a ")):
        return False
    if _FIRST_AND_LAST_NAME.fullmatch(match["user"]) or (match["at"] == " @ " and match["user"].islower()):
        return True
    if dot_is_spelled or _MAIL_HOST.match(match["site"].replace("[.]", ".")):
        return True
    return _CONTACT_CUE.search(before(match)) is not None
