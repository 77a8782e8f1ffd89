"""Reads and edits JSON with comments and trailing commas, as editors allow in settings, and keeps the comments."""

import json
import re
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    """The position in the text of one member of an object or an array."""

    key: str | int
    start: int
    value_start: int
    end: int


def loads(text: str) -> Any:
    """Parse the text. A text with nothing but comments counts as an empty object."""
    plain = _as_json(text)
    return json.loads(plain) if plain.strip() else {}


def rewritten(text: str, value: object) -> str:
    """Return the text edited to hold `value`. Whatever is unchanged stays as it was written."""
    if not _as_json(text).strip():
        text = f"{text.rstrip()}\n{{}}\n".lstrip()
    return _changed(text, _skip_gap(_as_json(text), 0), value)


def _changed(text: str, start: int, new: object) -> str:
    """Return the text with the value that begins at `start` changed to `new`."""
    old, end = _decode(_as_json(text), start)
    if old == new:
        return text
    if not (isinstance(new, dict | list) and type(old) is type(new)):
        return text[:start] + _dumps(new, _indent_at(text, start)) + text[end:]
    wanted: dict[Any, object] = new if isinstance(new, dict) else dict(enumerate(new))
    members = _members(text, start)
    for member in reversed(members):  # from the end, so that the offsets of the others stay valid
        if member.key in wanted:
            text = _changed(text, member.value_start, wanted[member.key])
        else:
            text = _without(text, member)
    present = {member.key for member in members}
    for key, value in wanted.items():
        if key not in present:
            text = _appended(text, start, f"{json.dumps(key)}: " if isinstance(new, dict) else "", value)
    return text


def _members(text: str, start: int) -> list[_Member]:
    plain, members = _as_json(text), list[_Member]()
    at = _skip_gap(plain, start + 1)
    while plain[at] not in "]}":
        key, key_end = _decode(plain, at) if plain[start] == "{" else (len(members), at)
        value_start = _skip_gap(plain, key_end)
        members.append(_Member(key, at, value_start, _decode(plain, value_start)[1]))
        at = _skip_gap(plain, members[-1].end)
    return members


def _without(text: str, member: _Member) -> str:
    """Return the text without the member, and without the comma after it or else the comma before it."""
    bare = _blanked(_COMMENT, text)
    after, before = len(bare) - len(bare[member.end :].lstrip()), len(bare[: member.start].rstrip()) - 1
    if bare[after] == ",":
        return text[: member.start] + text[member.end : after] + text[after + 1 :]
    if bare[before] == ",":
        return text[:before] + text[before + 1 : member.start] + text[member.end :]
    return text[: member.start] + text[member.end :]


def _appended(text: str, start: int, label: str, value: object) -> str:
    """Return the text with a new last member, placed after any comment that follows the old last member."""
    closing, members = _decode(_as_json(text), start)[1] - 1, _members(text, start)
    outer, head = _indent_at(text, start), text[:closing].rstrip()
    if members and "," not in _blanked(_COMMENT, text)[members[-1].end : closing]:
        head = f"{head[: members[-1].end]},{head[members[-1].end :]}"
    inner = max(f"{outer}  ", _indent_at(text, members[-1].start) if members else "", key=len)
    return f"{head}\n{inner}{label}{_dumps(value, inner)}\n{outer}{text[closing:]}"


def _as_json(text: str) -> str:
    """Return the text with spaces for comments and trailing commas, so that all else keeps its offset."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)


def _skip_gap(plain: str, at: int) -> int:
    return len(plain) - len(plain[at:].lstrip(" \t\r\n,:"))


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 :]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _dumps(value: object, indent: str) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False).replace("\n", f"\n{indent}")
