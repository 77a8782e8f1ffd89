"""Adding word boundaries to text that has no spaces to show them.

Chinese, Japanese, Thai, Lao, Khmer and Burmese put no space around a number or an address, and Korean, Arabic and
Hebrew join particles to one. The rules are written for spaced text, so they read a copy with those spaces put in.
"""

import re
import unicodedata
from collections.abc import Iterator

from .traced import Traced

# LETTERS and PUNCTUATION are the insides of character classes.
# The letters and marks of the scripts of Asia and Africa, without their digits and their sentence punctuation.
# Greek and Cyrillic are left out: their letters pass for Latin ones, so a word that mixes them is one word.
LETTERS = (
    r"\u0591-\u05f4\u0610-\u061a\u0620-\u065f\u066e-\u06d3\u06d5-\u06ef\u06fa-\u06ff\u0750-\u077f"  # Hebrew, Arabic
    r"\u0900-\u0963\u0970-\u09e5\u09f0-\u0a65\u0a70-\u0ae5\u0b00-\u0b65\u0b70-\u0be5\u0c00-\u0c65"  # India
    r"\u0c80-\u0ce5\u0d00-\u0d65\u0d7a-\u0de5\u0df2\u0df3\u0f40-\u0fbc\u1200-\u135f"  # and Tibet, Ethiopia
    r"\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecf\u0edc-\u0edf\u1780-\u17d3\u17d7"  # Thai, Lao, Khmer
    r"\u1000-\u103f\u104c-\u108f\u1100-\u11ff\u3131-\u318e\uac00-\ud7ff"  # Burmese, Korean
    r"\u3005-\u3007\u3041-\u30fa\u30fc-\u312f\u31a0-\u31ff\uff66-\uffdc"  # kana, bopomofo
    r"\u2e80-\u2fdf\u3400-\u4dbf\u4e00-\ua48c\uf900-\ufaff\U00020000-\U0003ffff"  # Han, Yi
)
PUNCTUATION = (
    r"\u060c\u061b\u061f\u06d4\u0964\u0965\u0e4f\u0e5a\u0e5b\u0f0b-\u0f12\u104a\u104b\u1361-\u1368\u17d4-\u17d6"
    r"\u17d8-\u17da\u3001-\u3004\u3008-\u3020\u3030\u303d\u30fb\uff61-\uff65"
)
LETTER = re.compile(f"[{LETTERS}]")

_STOPS = dict.fromkeys("。｡।॥۔។៕။", ".") | dict.fromkeys("、､،၊", ",") | {"؛": ";", "؟": "?", "៖": ":"}
_OPENING_QUOTES, _CLOSING_QUOTES = "「『【〈《〔〖〝｢“", "」』】〉》〕〗〞〟｣”"
_TO_ASCII = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | _STOPS
    | dict.fromkeys(_OPENING_QUOTES + _CLOSING_QUOTES, '"')
    | {"\u3000": " "}
)
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_DASH_IN_A_NUMBER = re.compile(r"[ーｰ−―‑‒](?<=[0-9].)(?=[0-9])")  # what a Japanese keyboard gives for "-"
_NEEDS_SPACING = re.compile(rf"[{LETTERS}{PUNCTUATION}\uff01-\uff5e−‑‒]|[^\D0-9]")

_RUN = re.compile(  # A stretch of these scripts, with its punctuation: "連絡先は".
    rf"""[{LETTERS}{PUNCTUATION}]++ (?: [ ,.;:!?]++ [{LETTERS}{PUNCTUATION}]++ )*+
         (?: [,;:!?)~] | \.(?![A-Za-z]) | (?<=\.)\. )*+""",
    re.VERBOSE,
)
_FOLDER_OR_FILE = re.compile(rf"(?<=[/\\])[{LETTERS}]++[0-9_-]*+(?:[/\\]|\.[a-z])")
_MAIL_HOST_SO_FAR = re.compile(r"\w@(?:[a-z0-9-]++\.)?\Z", re.IGNORECASE)
_REST_OF_MAIL_HOST = re.compile(rf"(?<=\.)|[{LETTERS}]++[a-z0-9-]*+\.\w")
_AT_A_HOST = re.compile(r"(?<=\w)@[\w-]{1,63}+\.[\w.-]{2,200}+(?!@)")

# Full-width marks have the space built in, which NFKC takes away.
_OPENERS = "（［＜｛" + _OPENING_QUOTES
_CLOSERS = "，；：！？）］＞｝～｜…" + _CLOSING_QUOTES + "".join(_STOPS)
_WIDE_MARK = re.compile(f"[{_OPENERS}{_CLOSERS}]")
_POSSIBLY_WIDE = re.compile(
    rf"""[,;:!?()\[\]<>{{}}~|.{_OPENERS}{_CLOSERS}]
         (?! (?<=[^.]\.) | (?<=[{LETTERS}][^(（]) [{LETTERS}] )   # but no lone dot, and no mark between two letters""",
    re.VERBOSE,
)
_FOLLOWS_CLOSELY = re.compile(r"[\s,.;:!?)]|\Z")
_INSERTED_SPACE = re.compile(rf" (?=[{LETTERS}])|(?<=[{LETTERS}]) ")


def with_spaces(view: Traced) -> Traced:
    """Return the view with spaces at changes of script and beside full-width marks, and ASCII digits and marks."""
    return spacings(view)[0]


def spaced_text(text: str) -> str:
    return with_spaces(Traced(text)).text


def spacings(view: Traced) -> list[Traced]:
    """Return `with_spaces` and, if it differs, a view with no spaces beside full-width marks, which may be in a key."""
    if view.root.text.isascii() and view.text.isascii():
        return [view]
    if not view.spacings:
        view.spacings.extend(_spacings(view))
    return view.spacings


def _spacings(view: Traced) -> list[Traced]:
    marks = list(wide_marks(view))
    if not (marks or _NEEDS_SPACING.search(view.text)):
        return [view]
    plain = Traced(in_ascii(view.text), view)
    at_scripts = set(_script_changes(plain.text))
    at_marks = {gap for position, mark in marks if (gap := _gap_beside(plain.text, position, mark))}
    choices = [at_scripts] if at_marks <= at_scripts else [at_scripts | at_marks, at_scripts]
    return [plain.edit((gap, gap, " ") for gap in sorted(gaps)) for gaps in choices]


def without_spaces(value: str) -> str:
    """Return a piece of spaced text without the spaces beside letters of these scripts."""
    return value if value.isascii() else _INSERTED_SPACE.sub("", value)


def in_ascii(text: str) -> str:
    """Return the text with its digits and punctuation in ASCII, and every character at the same position."""
    text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), text.translate(_TO_ASCII))
    return _DASH_IN_A_NUMBER.sub("-", text)


def wide_marks(view: Traced) -> Iterator[tuple[int, str]]:
    """Yield the position and the typed form of each full-width mark that may end a word or a link."""
    written = view.root.text
    if not written.isascii() and _WIDE_MARK.search(written):
        for mark in _POSSIBLY_WIDE.finditer(view.text):
            if typed := _WIDE_MARK.fullmatch(written, *view.origin(*mark.span())):
                yield mark.start(), typed[0]


def _gap_beside(text: str, position: int, mark: str) -> int | None:
    if mark in _OPENERS:
        return position if text[position - 1 : position].strip() else None
    return None if _FOLLOWS_CLOSELY.match(text, position + 1) else position + 1


def _script_changes(text: str) -> Iterator[int]:
    for run in _RUN.finditer(text):
        start, end = run.span()
        is_inner = start > 0 and text[start - 1] in "/\\@." and _is_part_of_a_name(text, start)
        if start and not is_inner and not text[start - 1].isspace():
            yield start
        goes_on = (is_inner and " " not in run[0] and LETTER.match(text, end - 1)) or _AT_A_HOST.match(text, end)
        if end < len(text) and not goes_on and not text[end].isspace():
            yield end


def _is_part_of_a_name(text: str, start: int) -> bool:
    """Return True if the letters at `start` belong to a path or to the host of an email address."""
    if _MAIL_HOST_SO_FAR.search(text, max(0, start - 66), start):
        return _REST_OF_MAIL_HOST.match(text, start) is not None
    return _FOLDER_OR_FILE.match(text, start) is not None
