"""Role labels, such as `System:` at the start of a line, which a model could take for a turn in its conversation."""

import re

from .fences import Fences
from .look_alikes import in_latin
from .traced import Edit, Traced

ROLE_LABELS = re.compile(  # "System:", "### Instruction:"
    r"""^(?: [ \t>\#*_-]*+
             (?: (?:system|assistant|human|user)(?:[ _](?:prompt|message|instructions?|note|override))?
               | developer[ _](?:message|instructions?) | (?:tool|function)[ _](?:call|result|output|response)
               | (?<=\#\#\#[ ])(?:instruction|input|response) )
             [*_]{0,2} [ \t]*+ :(?!:) (?:\*\*|__)? [ \t]*+
        )++""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_COLON = re.compile(":")

_LINE_END = r"[ \t]*+ (?: $ | \#[ ] | //[ ] )"
# "User = request.user", "dict[str, Any]", "await load(id)", "string;", "{ id: 7 }"
_EXPRESSION = rf"""(?: (?:(?:await|new)[ ])? [\w.$]++ (?: [\[(<] | [ ][=|?&]{{1,3}}[ ] | [,;]{_LINE_END} )
                     | \{{ | \[{_LINE_END} )"""
# One word, or the lines of a nested YAML block.
_SETTING = rf"(?: [!-~]++ (?<![.!?]) {_LINE_END} | \n [ \t]++ (?:-[ ])? [\w-]++ : )"
_STRING = rf"""(?: (?: "[^"\n]*+" | '[^'\n]*+' ) [,;]? {_LINE_END} )"""
_LINE_OF_CODE = re.compile(  # A name with its type or its value. A turn goes on with a sentence.
    rf"""  (?: [ \t]++ \w++ | [a-z_]++ ) :[ ]*+ {_EXPRESSION}
         | [ \t-]++ [a-z_]++ :[ ]*+ (?: {_SETTING} | {_STRING} )
         | (?: user | system ) :[ ]*+ {_SETTING}
    """,
    re.VERBOSE | re.MULTILINE | re.ASCII,
)


def role_edits(view: Traced) -> list[Edit]:
    """Return the edits that turn `Assistant: 10 hours` into `Assistant - 10 hours`, sparing lines of fenced code."""
    if ":" not in view.text:
        return []
    text, fences = in_latin(view.text), Fences(view.text)
    return [
        _as_a_dash(text, colon.start())
        for labels in ROLE_LABELS.finditer(text)
        if not (labels.start() in fences and labels[0].count(":") == 1 and _LINE_OF_CODE.match(text, labels.start()))
        for colon in _COLON.finditer(text, *labels.span())
    ]


def _as_a_dash(text: str, colon: int) -> Edit:
    before = "" if text[colon - 1] in " \t" else " "
    after = "" if text[colon + 1 : colon + 2] in " \t\n*_" else " "
    return colon, colon + 1, f"{before}-{after}"
