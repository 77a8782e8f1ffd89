"""Finding secrets by the names that they are assigned to: in settings, source code, flags and query strings."""

import re
from collections.abc import Iterator

from .context import before
from .findings import Finding
from .password_words import NOUNS
from .scripts import LETTER, LETTERS, PUNCTUATION, without_spaces
from .traced import Traced
from .values import Naming, is_secret_value, naming_of

_NAME_HINTS = (
    *("pass", "pw", "secret", "token", "key", "cred", "auth", "salt", "sig", "sess", "cookie"),
    *(noun.split()[-1][:-2] for noun in NOUNS if "pass" not in noun and not LETTER.match(noun)),
)
_NAME_HINT = re.compile("|".join(_NAME_HINTS))
_LONGEST_NAME = 80
# "key_id ="
_REST_OF_NAME_AND_SIGN = re.compile(r"""[\w.-]{2,80}+[\\"'`\]*]{0,4}+(?:\s{0,40}+(?:[=:>]|value)|, ?["'])""")
_QUOTED = r"""(?P<quote>["'`]) (?P<quoted>(?:(?!(?P=quote)).){1,300}+) (?P=quote)"""
VALUE = rf"""(?= (?:[bru](?=["']))? {_QUOTED} | ["'`]? (?P<bare>[^\s"'`]{{1,300}}+) )"""
# Values sit in a lookahead, so that a harmless assignment cannot swallow a real one: url=/in?token=...
_ASSIGNMENT = re.compile(  # "API_KEY=value", "password: value"
    rf"""(?<![\w.-]) (?P<name>[\w.-]{{2,80}}+)
         (?P<sign> (?:\\?["'`\]*]){{0,2}} (?::[ ]?(?:str|[sS]tring)(?=[ ]?=))?   # a closing quote, a type
                   [ \t]{{0,40}}+ (?:=>|:=|=(?!=)|(?<=[A-Z])=(?==[A-Za-z]++[0-9])|:(?!:)) (?:\*\*)? [ \t]{{0,40}}+ \\?
                 | (?<=[A-Z]) ["'],[ ]?(?=["'])                                # define("DB_PASSWORD", "...")
                 | >(?=[^<\s]{{1,300}}+</)                                     # <password>...</password>
                 | ["']?\s{{1,40}}+value[=:][ ]?                               # name and value as two fields
         ) {VALUE}
    """,
    re.VERBOSE,
)
# "--token value", or the same after a Dockerfile's ENV.
_FLAG = re.compile(rf"(?<!\S) (?P<name>--[\w-]{{3,40}}+|(?<=ENV[ ])\w++) (?P<sign>[ ]) (?!-) {VALUE}", re.VERBOSE)
# The field "secret:" of an ARN leads to a name, and Helm's "checksum/secret" to a hash.
_QUALIFIER = re.compile(r"arn:[\w:*-]*:\Z|checksum/\Z")
_SENTENCE_GOES_ON = re.compile(f" [{LETTERS}{PUNCTUATION}]")
_END_OF_BARE_VALUE = re.compile(r"[&;,](?=[\w-]+=)|;(?=[A-Za-z]++(?: [A-Za-z]++){1,3}=)|</|\\n")


def find_assignments(view: Traced) -> Iterator[Finding]:
    for match in _candidates(view):
        in_query = match["name"] == "key" and before(match, 1) in ("?", "&")
        naming = Naming.TOKEN if in_query else naming_of(match["name"])
        if naming and not _is_part_of_an_invitation(match) and not _QUALIFIER.search(before(match, 80)):
            value, start = _default_of(match) if before(match, 2) == "${" else value_of(match)
            if is_secret_value(naming, without_spaces(value), literal=_is_literal(match, naming)):
                yield Finding("secret_assignment", start, start + len(value))


def _candidates(view: Traced) -> Iterator[re.Match[str]]:
    """Yield the assignments that may be to a secret's name. Quick tests come first, since most text has none."""
    if first := next(view.starting_with(_NAME_HINTS, _REST_OF_NAME_AND_SIGN), None):
        for match in _ASSIGNMENT.finditer(view.text, max(0, first.start() - _LONGEST_NAME)):
            if _NAME_HINT.search(match["name"].lower()):
                yield match
    if "--" in view.text or "ENV " in view.text:
        yield from _FLAG.finditer(view.text)


def value_of(match: re.Match[str]) -> tuple[str, int]:
    """Return the value that `VALUE` matched, without quotes or trailing punctuation, and where it starts."""
    if match["quoted"]:
        return match["quoted"].rstrip("\\"), match.start("quoted")
    start, end = match.span("bare")
    if (stop := _END_OF_BARE_VALUE.search(match.string, start, end + _LONGEST_NAME)) and stop.start() < end:
        end = stop.start()
    value = match.string[start:end].rstrip(".,;:?\\")
    return (value if any(opener in value for opener in "([{") else value.rstrip(")]}")), start


def _default_of(match: re.Match[str]) -> tuple[str, int]:
    """Return the default in ${NAME:-default}, which may be a secret, and its start. ${NAME:?error} has no value."""
    value, start = value_of(match)
    if value.startswith("?"):
        return "", start
    return (value[1:], start + 1) if value.startswith(("-", "=")) else (value, start)


def _is_literal(match: re.Match[str], naming: Naming) -> bool:
    """Return True if even a plain word here is the value itself, and not a variable or the start of a sentence."""
    name, sign = match["name"], match["sign"]
    if match["quoted"]:
        return True
    is_shell = name.isupper() and match["bare"].endswith(";")
    if sign == "=" and (is_shell or _SENTENCE_GOES_ON.match(match.string, match.end("bare"))):
        return True
    if match["bare"][-1] in ",;:)" or sign == " ":
        return False
    if sign == "=":
        return not before(match, 2).endswith(("(", ", "))
    ends_line = match.string[match.end("bare") : match.end("bare") + 1] in ("", "\n", "\r")
    is_a_field = ends_line and ":" in sign and match["bare"].isascii()
    return is_a_field and (naming is Naming.PASSWORD or name.isupper())


def _is_part_of_an_invitation(match: re.Match[str]) -> bool:
    """Return True for the passcode in a link to a meeting or a shared sheet, which is meant to be shared."""
    return match["name"] in ("pwd", "key") and any(site in before(match, 120) for site in ("zoom.", "docs.google."))
