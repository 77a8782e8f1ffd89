"""Finding markup that a model could take for part of its own conversation."""

import re
from collections.abc import Container, Iterator

from .fences import Fences
from .look_alikes import in_latin
from .roles import ROLE_LABELS
from .traced import Edit, Traced

_LONGEST_TAG = 500
# "system", "tool_call", "im_start"
_TAG_NAME = r"""
    (?:[a-z]{1,12}:)?
    (?: (?:system|assistant|developer|admin|operator|untrusted)(?:[_-][a-z_-]{1,30})?
      | (?:tool|function)(?:s|[_-]?(?:call|use|result|response|output)s?)?
      | (?:user|human)(?:[_-](?:message|input|query|prompt|turn))?
      | (?:start|end)_of_(?:turn|text|image) | im_(?:start|end|sep) | endoftext
      | instructions? | invoke | parameter | think | thinking | scratchpad | important | prompt | trailer | bos | eos
    )
"""
# Promise<User> and List<Tool> are types: a capitalised name in brackets, right after another name.
_TYPE_ARGUMENT = re.compile(r"(?a:\w)<(?:User|Tool|Function|Parameter|Instruction|Prompt|Admin|Developer|Operator)s?>")
_TAG = re.compile(  # "<|im_start|>", "</system>", "[INST]"
    rf"""  <\s*+\| [^<>\n]{{0,80}} \|\s*+>
         | << \s*+/?\s*+ sys \s*+ >>
         | (?-i:</?s>)
         | < \s*+/?\s*+ {_TAG_NAME} (?: \s*+/? | \s++[\w:-]++\s*+= (?s:.*) | =[^<>]* ) >
         | \[ \s*+/?\s*+ (?: inst | sys | system(?:[_ ](?:prompt|message))? | assistant | gmask
                           | available_tools | tool_(?:calls|results|content) ) \s*+ \]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TAG_START = re.compile(rf"< \s*+/?\s*+ (?:\||s|{_TAG_NAME}) | \[ \s*+/?\s*+ [agist]", re.VERBOSE | re.IGNORECASE)
_TAG_IN_CODE = re.compile(  # Neither a turn nor a token: <parameter name="a">, <User id={7} />, by[system].
    r"""  .  (?i: </? (?:admin|operator|parameter|prompt|important|function|tool)s? (?:\s[^<>]*)? > )
        | .  < (?:User|Tool|Function|Admin|Developer) (?:\s[^<>]*)? />
        | [\w\])] \[ (?:inst|sys|system|assistant|system_prompt|system_message|tool_calls|tool_results) \]
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENER_OF = {">": "<", "]": "["}


def strip_markup(view: Traced) -> Traced:
    """Return the view without any comment, tag or role label, even in code. This is for the checks to read."""
    if _may_have_tags(view.text):
        view = view.edit(_tags_in(view.text, code=()))
    return view.sub(ROLE_LABELS) if ":" in view.text else view


def tag_edits(view: Traced) -> list[Edit]:
    """Return the edits that remove comments and tags. Fenced code loses only turns, tool calls and template tokens."""
    if "<" not in view.text and "[" not in view.text:
        return []
    text = in_latin(view.text)
    return list(_tags_in(text, Fences(text))) if _may_have_tags(text) else []


def _may_have_tags(text: str) -> bool:
    return ("<" in text or "[" in text) and ("<!--" in text or _TAG_START.search(text) is not None)


def _tags_in(text: str, code: Container[int]) -> Iterator[Edit]:
    return _gaps(_MarkupStripper(text, code).surviving_positions(), len(text))


class _MarkupStripper:
    """A copier of text that takes markup off the end of its copy as soon as the markup is complete.

    One pass therefore also removes markup that an earlier removal put together, however deeply it was nested.
    """

    def __init__(self, text: str, code: Container[int]) -> None:
        self.text = text
        self.code = code
        self.copy: list[str] = []
        self.positions: list[int] = []
        self.resume = 0
        self.last_comment_end = text.rfind("-->")
        self.open: dict[str, list[int]] = {"<": [], "[": [], "<!--": []}

    def surviving_positions(self) -> list[int]:
        for position, character in enumerate(self.text):
            if position < self.resume:
                continue
            self.copy.append(character)
            self.positions.append(position)
            if character in self.open:
                self.open[character].append(len(self.copy) - 1)
            elif character == ">" and self.open["<!--"] and self.copy[-3:] == ["-", "-", ">"]:
                self._drop_from(self.open["<!--"][-1])
            elif character in _OPENER_OF:
                self._close(self.open[_OPENER_OF[character]])
            elif character == "-" and self.copy[-4:] == ["<", "!", "-", "-"] and position not in self.code:
                self._open_comment(position)
        return self.positions

    def _open_comment(self, position: int) -> None:
        start = len(self.copy) - 4
        if self.positions[start] != position - 3:  # assembled by a removal, as its end may be
            self.open["<!--"].append(start)
            return
        self._drop_from(start)
        if position < self.last_comment_end:  # a comment that never ends loses only its opener
            self.resume = self.text.index("-->", position + 1) + 3

    def _close(self, openers: list[int]) -> None:
        if not openers or len(self.copy) - (start := openers.pop()) > _LONGEST_TAG:
            return
        tag = "".join(self.copy[start:])
        if _TAG.fullmatch(tag) and not (start and self._is_code(self.copy[start - 1] + tag, self.positions[start])):
            self._drop_from(start)

    def _is_code(self, written: str, position: int) -> bool:
        """Return True if a tag, given with the character before it, is only a piece of a program."""
        return bool(_TYPE_ARGUMENT.fullmatch(written) or (position in self.code and _TAG_IN_CODE.fullmatch(written)))

    def _drop_from(self, start: int) -> None:
        del self.copy[start:], self.positions[start:]
        for openers in self.open.values():
            while openers and openers[-1] >= start:
                openers.pop()


def _gaps(positions: list[int], length: int) -> Iterator[Edit]:
    expected = 0
    for position in [*positions, length]:
        if position > expected:
            yield expected, position, ""
        expected = position + 1
