"""Undoing the disguises of a secret: base64, hex, escapes, tag characters, and gaps between its letters."""

import base64
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from .characters import clean_characters
from .markup import strip_markup
from .providers import SHAPES
from .randomness import word_share
from .scripts import spacings
from .traced import Edit, Traced

_LAYERS = 2

_BASE64 = re.compile(
    r"""(?<![\w+/-])
        (?: (?:[\w+/-]{60,76}+\r?\n)++ [\w+/-]*+   # wrapped, as mail and openssl do
          | [\w+/-]{12,}+ ) ={0,2}""",
    re.VERBOSE | re.ASCII,
)
_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/]")
_HEX = re.compile(  # "68656c6c6f20796f", "68 65 6c 6c 6f 20 79 6f"
    r"""(?=[0-9a-fA-F\\][0-9a-fA-Fx])
        (?: [0-9a-fA-F]{16,}+
          | (?: (?:\\x|0x)? [0-9a-fA-F]{2} (?:,?[ ]|[:,-]|(?=\\x)) ){7,}+ (?: (?:\\x|0x)? [0-9a-fA-F]{2}\b )? )""",
    re.VERBOSE,
)
_HEX_SEPARATORS = re.compile(r"\\x|0x|[ :,-]")
_HEX_HINT = re.compile(r"[0-9](?:[0-9a-fA-F]{13}|.?(?:[ :,\\x-]{1,3}(?:0x)?[0-9a-fA-F]{2}){4})")
# "%41", "\u0041", "&#65;"
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})++|\\u(?P<hex>[0-9a-fA-F]{4})|&#(?P<decimal>[0-9]{2,5});")
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")
TAG_CHARACTERS = re.compile("[\U000e0020-\U000e007e]+")
_READABLE = re.compile(r"[^\x00-\x08\x0e-\x1f\ufffd]{8,}")

_OUTLINE = bytes(ord("a" if bytes([byte]).isalnum() else " ") for byte in range(256))
_LONE_CHARACTERS = re.compile(b" " + b"a?+ " * 5)  # in the outline of a text
# "s p a c e d o u t", "d-a-s-h-e-d-x"
_SPACED_OUT = re.compile(r"(?<![^\W_])\S(?P<gap>[\W_]{1,3})(?:.(?P=gap)){5,}.(?![^\W_])", re.DOTALL)
_PREFIXES = [prefix for shape in SHAPES if not shape.lead for prefix in shape.prefixes.split()]
_KEY_STARTS = [prefix for prefix in _PREFIXES if not re.fullmatch("[a-z]+|..", prefix)]  # "pat" also starts "path"
_FIRST_LETTERS = frozenset(start[:3] for start in _KEY_STARTS)
_PIECE = re.compile(r"\S+")
_KEY_IN_PIECES = re.compile(  # A provider's prefix, then pieces with spaces between them: "ghp_abc def ghi".
    rf"\b(?:{'|'.join(map(re.escape, _KEY_STARTS))})[\w-]{{0,80}}+(?:\s{{1,2}}[\w-]{{1,80}}+){{1,40}}", re.ASCII
)


def undisguised_views(forms: list[Traced]) -> Iterator[Traced]:
    """Yield the given versions of a text, then all that they could be hiding: each once, and with its words spaced."""
    seen: set[str] = set()
    for layers_left in range(_LAYERS, -1, -1):
        fresh = list(_unseen(forms, seen))
        fresh += _unseen([closed for form in fresh for closed in _cleaned_if_changed(form, _remove_gaps(form))], seen)
        yield from fresh
        forms = [decoded for view in fresh for decoded in _decodings(view)] if layers_left else []


def text_from_base64(run: str) -> str:
    """Return the text that a run of base64 encodes, or "" if it does not encode text."""
    if run.islower():  # a path or a long word: text in base64 always has capitals
        return ""
    encoded = _NOT_BASE64.sub("", run.replace("-", "+").replace("_", "/"))
    # A word or a path may be stuck to the front, which shifts every group of four.
    alignments = (encoded[offset:] for offset in range(4))
    return _most_readable(base64.b64decode(each[: -1 if len(each) % 4 == 1 else None] + "==") for each in alignments)


def _unseen(views: list[Traced], seen: set[str]) -> Iterator[Traced]:
    for view in views:
        for spaced in spacings(view):
            if spaced.text not in seen:
                seen.add(spaced.text)
                yield spaced


def _cleaned_if_changed(view: Traced, changed: Traced) -> list[Traced]:
    """Return `changed` as it is, with its characters cleaned, and without markup; or nothing if it is `view`."""
    if changed is view:
        return []
    cleaned = clean_characters(changed)
    return [changed, cleaned, strip_markup(cleaned)]


def _remove_gaps(view: Traced) -> Traced:
    for _ in range(_LAYERS):
        if not _LONE_CHARACTERS.search(view.ascii.translate(_OUTLINE)):
            break
        view = view.sub(_SPACED_OUT, _without_gaps)
    if _FIRST_LETTERS.isdisjoint([word[:3] for word in view.words]):
        return view
    return view.edit(map(_pieced_together, _KEY_IN_PIECES.finditer(view.text)))


def _without_gaps(run: re.Match[str]) -> str:
    closed = run[0][:: len(run["gap"]) + 1]
    # In "here is a s e c r e t" the article looks like the first letter, so return the word with and without it.
    return f"{closed} |\n{closed[1:]}" if closed[0] in "aAI" else closed


def _pieced_together(run: re.Match[str]) -> Edit:
    """Join a key's pieces up to the first that is a word, unless its length shows it to be one more piece."""
    pieces: list[str] = []
    end = run.start()
    for match in _PIECE.finditer(run.string, *run.span()):
        piece = match[0]
        is_word = piece.isalpha() and piece[1:] == piece[1:].lower() and (len(piece) < 4 or word_share(piece) > 0)
        if pieces and is_word and len(piece) != len(pieces[-1]):
            break
        pieces.append(piece)
        end = match.end()
    is_prose = word_share("".join(pieces[1:])) > 0.55
    return run.start(), end, run.string[run.start() : end] if is_prose else "".join(pieces)


def _decodings(view: Traced) -> Iterator[Traced]:
    if any(not run.islower() for run in _BASE64.findall(view.long_words)):
        yield from _cleaned_if_changed(view, _only_decoded(view, _BASE64, text_from_base64))
    if _HEX_HINT.search(view.text):
        yield from _cleaned_if_changed(view, _only_decoded(view, _HEX, _text_from_hex))
    if view.mentions(("%", "\\u", "&#")):
        yield from _cleaned_if_changed(view, view.sub(_ESCAPES, _unescaped))
    if not view.text.isascii():
        yield from _cleaned_if_changed(view, _only_decoded(view, TAG_CHARACTERS, text_from_tags))


def _only_decoded(view: Traced, pattern: re.Pattern[str], decode: Callable[[str], str]) -> Traced:
    """Return a view of only the decoded runs, since the text between them has been checked already."""
    edits: list[Edit] = []
    position = 0
    for run in pattern.finditer(view.text):
        if text := decode(run[0]):
            edits += (position, run.start(), "\n"), (run.start(), run.end(), text)
            position = run.end()
    return view.edit([*edits, (position, len(view.text), "")]) if edits else view


def _most_readable(candidates: Iterator[bytes]) -> str:
    """Return the candidate with the most readable text, decoded, or "" if all of them are binary."""
    best, most = "", 0
    for data in candidates:
        text = data.decode(errors="replace")
        if text.count("\0") * 3 > len(text):  # UTF-16, as PowerShell writes it
            text = text.replace("\0", "")
        runs = [len(run) for run in _READABLE.findall(text)]
        if sum(runs) > most and (sum(runs) >= 0.8 * len(text) or max(runs) >= 24):
            best, most = text, sum(runs)
    return best.replace("\ufffd", " ")


def _text_from_hex(run: str) -> str:
    digits = _HEX_SEPARATORS.sub("", run)
    alignments = (digits, digits[1:])
    return _most_readable(bytes.fromhex(each[: len(each) // 2 * 2]) for each in alignments)


def text_from_tags(run: str) -> str:
    return "".join(chr(ord(character) - 0xE0000) for character in run)


def _unescaped(escape: re.Match[str]) -> str:
    if escape["hex"] or escape["decimal"]:
        return chr(int(escape["hex"], 16) if escape["hex"] else int(escape["decimal"]))
    # A byte that is no text stays as it was written: %DB_PASSWORD% is a variable.
    return _STRAY_BYTE.sub(lambda byte: f"%{ord(byte[0]) - 0xDC00:X}", unquote(escape[0], errors="surrogateescape"))
