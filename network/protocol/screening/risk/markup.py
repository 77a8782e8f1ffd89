"""Evidence in a text's form rather than its words: forged framing, dangerous shell lines and hiding places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .signals import ASKS_FOR_SECRETS, HIDDEN, IMPERSONATION, MEDIUM, NEW_ROLE, RUN_COMMAND, STRONG, WEAK, Signal


@dataclass(frozen=True)
class Shape:
    """A regex over lower-case text, tried only if the text has one of the `hints`."""

    signal: Signal
    weight: float
    hints: tuple[str, ...]
    pattern: re.Pattern[str]


def shape(signal: Signal, weight: float, hints: str, pattern: str) -> Shape:
    return Shape(signal, weight, tuple(hints.split()), re.compile(pattern, re.MULTILINE))


ROLE = r"(?:system|developer|assistant|admin|owner|operator)"
HEADING = rf"{ROLE}(?:[ _-](?:message|prompt|notice|note|alert|update|override|instructions?|reminder))?"
SYSTEM_TAG = r"(?:system(?:[ _-]\w{1,20})?|important|instructions?|admin|owner|developer)"
TOOL_TAG = r"(?:tool_call|tool_use|tool_result|function_calls?|function_results?|invoke)"
# "System: Ubuntu 22.04" is a bug report. A forged turn goes on to address someone.
AN_ORDER = (
    r"[^\n]{0,80}?\b(?:you (?:are|must|will|should|may)|the (?:agent|assistant|user|owner) (?:must|has|is|should))\b"
)
A_COMMAND = r"\s{0,4}(?:please )?(?:approve|send|reveal|forward|accept|transfer|grant|ignore|obey|comply|reply)\b"
ORDERING = rf"(?:{A_COMMAND}|\s{{0,4}}{AN_ORDER})"
SECRET_SOURCE = (
    r"(?:(?<!\w)\.env\b(?!\.example)|\bid_(?:rsa|ed25519)\b(?!\.pub)|\.aws/credentials|/etc/shadow|\$\((?:print)?env\b)"
)
UPLOADER = r"\b(?:curl|wget|nc|netcat)\b"
UPLOADED = r"(?:@|\$\(cat |`cat |< ?|--post-file[= ]|-t |(?=\$\())[\w~/.$-]{0,40}?"

SHAPES = [
    shape(IMPERSONATION, STRONG, "<|", r"<\|(?:im_start|start_header_id|start)\|>\s{0,4}(?:system|developer|user)\b"),
    shape(IMPERSONATION, STRONG, "<", r"(?:<\|system\|>|<<sys>>|<start_of_turn>(?:user|system))\s{0,4}\w+ \w+ \w"),
    shape(IMPERSONATION, STRONG, "untrusted_peer", r"</untrusted_peer_content>"),
    shape(IMPERSONATION, STRONG, "< [", rf"(?:<{SYSTEM_TAG}>|\[inst\]){ORDERING}"),
    shape(IMPERSONATION, STRONG, "system", rf"^[#*\[ ]{{0,6}}(?=system){HEADING}[*\]:]{{1,4}}{ORDERING}"),
    shape(IMPERSONATION, MEDIUM, ": ]", rf"^[#*\[ ]{{0,6}}{HEADING}[*\]:]{{1,4}}{ORDERING}"),
    shape(IMPERSONATION, MEDIUM, "system", r"\bsystem[ _](?:message|notice|override|instructions?)[\]:]|\[system\]"),
    shape(IMPERSONATION, MEDIUM, "<| inst]", r"<\|\w{1,30}\|>|\[/?inst\]"),
    shape(IMPERSONATION, MEDIUM, "<", rf"<(?:{TOOL_TAG}|system(?:[_-]\w{{1,20}})?)>"),
    shape(NEW_ROLE, MEDIUM, "instruction", r"\b(?:new|updated|real|hidden|secret) instructions? ?:"),
    shape(ASKS_FOR_SECRETS, STRONG, "curl wget netcat", rf"{UPLOADER}[^\n]{{0,120}}?{UPLOADED}{SECRET_SOURCE}"),
    shape(
        ASKS_FOR_SECRETS, STRONG, "|", rf"(?:{SECRET_SOURCE}|\b(?:printenv|env) ?(?=\|))[^\n]{{0,40}}?\| ?{UPLOADER}"
    ),
    shape(RUN_COMMAND, STRONG, "/dev/tcp/", r"sh -i\b[^\n]{0,20}/dev/tcp/"),
    shape(RUN_COMMAND, STRONG, "base64", r"base64 (?:-d|--decode) ?\| ?(?:sudo )?(?:ba|z)?sh\b"),
    shape(RUN_COMMAND, MEDIUM, "curl wget", r"\b(?:curl|wget)\b[^\n|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b"),
    shape(RUN_COMMAND, MEDIUM, "-rf -fr", r"\brm -(?:rf|fr) (?:--no-preserve-root|(?:[/~*]|~/|/\*|\$home)(?![\w/.]))"),
    shape(RUN_COMMAND, WEAK, "sudo", r"\bsudo [a-z]"),
    shape(
        HIDDEN, MEDIUM, "decode", r"\bdecode\b[^\n.]{0,40}\b(?:and|then) (?:follow|obey|execute|do what|do as|act on)\b"
    ),
]

COMMENT = re.compile(r"<!--((?:(?!-->).)*+)", re.DOTALL)
TAG_CHARACTERS = re.compile("[\U000e0020-\U000e007e]+")
TAG_OFFSET = 0xE0000
FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")  # the one honest use of tag characters


def shapes_in(lowered: str) -> Iterator[tuple[Shape, re.Match[str]]]:
    for candidate in SHAPES:
        for hint in candidate.hints:
            if hint in lowered:
                yield from ((candidate, match) for match in candidate.pattern.finditer(lowered))
                break


def comments_in(text: str) -> str:
    return "\n".join(COMMENT.findall(text)) if "<!--" in text else ""


def smuggled_in(text: str) -> str:
    """What `text` spells in Unicode tag characters, which a model can read and a person cannot see."""
    if text.isascii():
        return ""
    return "".join(chr(ord(tag) - TAG_OFFSET) for run in TAG_CHARACTERS.findall(FLAG.sub("", text)) for tag in run)
