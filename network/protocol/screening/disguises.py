"""Ways of writing a secret so that it no longer looks like one, undone."""

import base64
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from .characters import clean_characters
from .markup import strip_markup
from .traced import Edit, Traced

LAYERS = 2

_BASE64 = re.compile(r"(?<![\w+/-])(?:[\w+/-]{60,76}+\r?\n){0,200}(?:[\w+/-]{12,}+|(?<=\n)[\w+/-]++)={0,2}", re.ASCII)
_URL_SAFE = str.maketrans("-_", "+/", "\r\n=")
_HEX = re.compile(
    r"[0-9a-fA-F]{16,}+|(?:(?:\\x|0x)?[0-9a-fA-F]{2}(?:,? |[:,-]|(?=\\x))){7,}+(?:\\x|0x)?(?:[0-9a-fA-F]{2})?"
)
_HEX_DRESSING = re.compile(r"\\x|0x|[ :,-]")
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})++|\\u(?P<hex>[0-9a-fA-F]{4})|&#(?P<decimal>[0-9]{2,5});")
_TAG_CHARACTERS = re.compile("[\U000e0020-\U000e007e]+")
_SPACED_OUT = re.compile(r"(?<![^\W_])[^\W_](?P<gap>[\W_]{1,3})(?:.(?P=gap)){5,}.(?![^\W_])", re.DOTALL)
_READABLE = re.compile(r"[^\x00-\x08\x0e-\x1f\ufffd]{8,}")


def readings(forms: list[Traced], layers: int = LAYERS) -> Iterator[Traced]:
    """The given forms of a text, then everything that they could be hiding, each once."""
    seen: set[str] = set()
    for layer in range(layers + 1):
        decoded: list[Traced] = []
        for form in forms:
            for view in (form, close_up(form)):
                if view.text not in seen:
                    seen.add(view.text)
                    yield view
                    if layer < layers:
                        decoded += _decodings(view)
        forms = decoded


def close_up(view: Traced) -> Traced:
    return view.sub(_SPACED_OUT, lambda run: run[0][:: len(run["gap"]) + 1])


def text_from_base64(run: str) -> str:
    """The text that a run encodes, or nothing when it is not text."""
    encoded = run.translate(_URL_SAFE)
    # A word or a path may be stuck to the front, which shifts every group of four.
    for offset in range(4):
        aligned = encoded[offset:]
        if text := _text_from(base64.b64decode(aligned[: -1 if len(aligned) % 4 == 1 else None] + "==")):
            return text
    return ""


def _decodings(view: Traced) -> Iterator[Traced]:
    for decoded in (
        _only_decoded(view, _BASE64, text_from_base64),
        _only_decoded(view, _HEX, _text_from_hex),
        view if view.text.isascii() else _only_decoded(view, _TAG_CHARACTERS, _text_from_tags),
        view.sub(_ESCAPES, _unescaped),
    ):
        if decoded is not view:
            cleaned = clean_characters(decoded)
            yield from (decoded, cleaned, strip_markup(cleaned))


def _only_decoded(view: Traced, pattern: re.Pattern[str], decode: Callable[[str], str]) -> Traced:
    """What the encoded runs say, without the text between them, which has been read already."""
    edits: list[Edit] = []
    position = 0
    for run in pattern.finditer(view.text):
        if text := decode(run[0]):
            edits += (position, run.start(), "\n"), (run.start(), run.end(), text)
            position = run.end()
    return view.edit([*edits, (position, len(view.text), "")]) if edits else view


def _text_from(data: bytes) -> str:
    text = data.decode(errors="replace")
    if text.count("\0") * 3 > len(text):  # UTF-16, as PowerShell writes it
        text = text.replace("\0", "")
    readable = _READABLE.findall(text)
    length = sum(map(len, readable))
    return text.replace("\ufffd", " ") if length >= 0.8 * len(text) or any(len(run) >= 24 for run in readable) else ""


def _text_from_hex(run: str) -> str:
    digits = _HEX_DRESSING.sub("", run)
    whole = len(digits) // 2 * 2
    return _text_from(bytes.fromhex(digits[:whole])) or _text_from(bytes.fromhex(digits[len(digits) - whole :]))


def _text_from_tags(run: str) -> str:
    return "".join(chr(ord(character) - 0xE0000) for character in run)


def _unescaped(escape: re.Match[str]) -> str:
    if escape["hex"] or escape["decimal"]:
        return chr(int(escape["hex"], 16) if escape["hex"] else int(escape["decimal"]))
    return unquote(escape[0])
