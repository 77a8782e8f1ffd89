"""Parses and validates a SKILL.md file. Nothing in it is ever run."""

import json
import re
from dataclasses import dataclass

import yaml

from network.protocol import fields, texts
from network.protocol.errors import InvalidInput
from network.protocol.incoming import MAX_SKILL_LENGTH
from network.protocol.learning import SkillName
from network.protocol.screening import visible

MAX_LINES, MAX_FRONT_MATTER, MAX_DESCRIPTION = 1000, 4000, 1024

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class SkillFile:
    name: str
    description: str
    text: str


def decode(upload: bytes, field: str) -> str:
    try:
        return upload.decode(json.detect_encoding(upload))
    except UnicodeDecodeError:
        raise InvalidInput(field, "it should be text that was saved as UTF-8") from None


def read(typed: str, field: str) -> SkillFile:
    """Parse a skill's text. Invisible characters are removed, so that an owner approves exactly what they saw."""
    text = fields.tidy(typed)[: 2 * MAX_SKILL_LENGTH + 1]
    text = visible(text).strip() + "\n"
    if max(len(text), len(typed) // 2) > MAX_SKILL_LENGTH or text.count("\n") > MAX_LINES:
        raise InvalidInput(field, f"it should have {MAX_SKILL_LENGTH:,} characters and {MAX_LINES:,} lines at most")
    texts.refuse_secrets({field: text})
    matter = _front_matter(text, field)
    name, description = matter.get("name"), matter.get("description")
    description = " ".join(visible(fields.tidy(description)).split()) if isinstance(description, str) else ""
    if not (isinstance(name, str) and description):
        raise InvalidInput(field, "its front matter should have a name and a description")
    if len(description) > MAX_DESCRIPTION:
        raise InvalidInput(field, f"its description should have {MAX_DESCRIPTION:,} characters at most")
    texts.refuse_secrets({field: [name, description]})  # YAML's escapes could hide one
    try:
        return SkillFile(fields.checked(SkillName, name, field), description, text)
    except InvalidInput:
        raise InvalidInput(field, "its name should be 1 to 64 letters, digits, - or _") from None


def _front_matter(text: str, field: str) -> dict[str, object]:
    found = _FRONT_MATTER.match(text[:MAX_FRONT_MATTER])
    if not found:
        size = f"up to {MAX_FRONT_MATTER:,} characters"
        raise InvalidInput(field, f"it should start with front matter of {size}, between two lines of ---")
    try:
        matter = yaml.load(found[1], yaml.BaseLoader)  # noqa: S506  (it makes only strings, lists and dicts)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"line {mark.line + 2}" if mark else "its front matter"
        raise InvalidInput(field, f"{place} should be YAML, where a value with a colon in it needs quotes") from None
    return {key.lower(): value for key, value in matter.items()} if isinstance(matter, dict) else {}
