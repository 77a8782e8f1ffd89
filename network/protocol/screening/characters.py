"""Removing the characters that a reader cannot see, and folding the rest so that the rules know them."""

import re
import unicodedata
from collections.abc import Iterator

from .traced import Edit, Traced

_LINE_END = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile(
    r"""(?: \x1b\[[0-9;]{0,20}m                                             # a terminal's colour code
          | [\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]                      # controls and lone surrogates
          | [\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]                  # direction
          | [\xad\u034f\u200b\u2060-\u2065\u206a-\u206f\ufeff\ufff0-\ufffb] # no width
          | [\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0]                    # letters that print as a blank
          | [\u180b-\u180f\ufe00-\ufe0d\U000e0000-\U000e0fff]               # variation selectors and tags
          | [\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a] # layout of rare notations
        )+""",
    re.VERBOSE,
)

_JOINING_SCRIPT = r"[\u0620-\u065f\u066e-\u06d3\u06d5-\u06ef\u06fa-\u0dff\u0f00-\u109f\u1780-\u18af]"
_EMOJI = (
    r"[\xa9\xae\u203c\u2049\u2122\u2139\u2190-\u21ff\u2300-\u27bf\u2934\u2935\u2b00-\u2bff\u3030\u303d\u3297\u3299"
    r"\U0001f000-\U0001faff]"
)
_JOINER = re.compile(r"[\u200c\u200d\ufe0e\ufe0f]")
_NEEDED_JOINER = re.compile(
    rf"""  (?<={_JOINING_SCRIPT}) [\u200c\u200d] (?={_JOINING_SCRIPT})
         | (?<=[\u094d\u09cd\u0d4d\u0dca]) [\u200c\u200d]   # after a virama it shapes the end of a word
         | (?: (?<={_EMOJI}) | (?<={_EMOJI}\ufe0f) ) \u200d (?={_EMOJI})
         | (?<={_EMOJI}) [\ufe0e\ufe0f]
         | (?<=[0-9\#*]) \ufe0f (?=\u20e3)                  # a keycap
    """,
    re.VERBOSE,
)

# Nothing composes with an ASCII character that follows it, so these runs can be normalised one at a time.
_BEYOND_ASCII = re.compile(r"[\x00-\x7f]?[^\x00-\x7f]+")
_FULL_WIDTH = re.compile(r"[\uff01-\uff5e]+")
_ELLIPSIS = re.compile("…")
_PUNCTUATION = re.compile(r"[^\w\s]")
# NFKC sorts a pile of accents in quadratic time. Unicode's stream-safe format stops at 30, and so does this.
_MOST_ACCENTS = 30
_POSSIBLE_PILE = re.compile(rf"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){{{_MOST_ACCENTS + 1},}}")


def visible(text: str) -> str:
    """Return the text as its author wrote it, without the characters that hide. Markup and links stay."""
    return remove_hidden(Traced(text)).text


def folded(text: str) -> str:
    """Return the visible text in NFKC, for comparing or parsing. It is not for showing: `10⁶` becomes `106`."""
    return clean_characters(Traced(text)).text


def remove_hidden(view: Traced) -> Traced:
    """Return the view with LF line ends, and without invisible characters or more than 30 accents on a letter."""
    if view.text.isascii() and view.text.replace("\n", "").replace("\t", "").isprintable():
        return view
    view = view.sub(_LINE_END, "\n").sub(_INVISIBLE).sub(_JOINER, _joiner_if_needed)
    return view.sub(_POSSIBLE_PILE, _limit_accents)


def clean_characters(view: Traced) -> Traced:
    """Return `remove_hidden` of the view, in NFKC."""
    view = remove_hidden(view)
    if (normal := _in_nfkc(view)) is view:
        return view
    return _in_nfkc(normal.sub(_JOINER, _joiner_if_needed))  # an emoji that folds to a letter needs its joiner no more


def remove_punctuation(view: Traced) -> Traced:
    """Return the cleaned view without the punctuation that all markup and links are made of.

    This is the last resort for text that is built in so many layers that a round for each would take too long.
    """
    return clean_characters(view).sub(_PUNCTUATION, " ")


def _in_nfkc(view: Traced) -> Traced:
    if unicodedata.is_normalized("NFKC", view.text):
        return view
    # The commonest forms go first, which spares most runs the slower work on each character.
    view = view.sub(_FULL_WIDTH, lambda run: _nfkc(run[0])).sub(_ELLIPSIS, "...")
    runs = (run for run in _BEYOND_ASCII.finditer(view.text) if not unicodedata.is_normalized("NFKC", run[0]))
    return view.edit(edit for run in runs for edit in _normalised(view.text, *run.span()))


def _normalised(text: str, start: int, end: int) -> Iterator[Edit]:
    """Yield an edit for each character with all that joins it, so that every position can be traced exactly."""
    normal = _nfkc(text[start])
    for at in range(start + 1, end):
        following = _nfkc(text[at])
        if unicodedata.combining(following[0]) or not unicodedata.is_normalized("NFC", normal[-1] + following[0]):
            normal = _nfkc(normal + following)
        else:
            yield start, at, normal
            start, normal = at, following
    yield start, end, normal


def _nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _joiner_if_needed(joiner: re.Match[str]) -> str:
    return joiner[0] if _NEEDED_JOINER.match(joiner.string, joiner.start()) else ""


def _limit_accents(run: re.Match[str]) -> str:
    kept, piled = [], 0
    for character in run[0]:
        piled = piled + 1 if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]) else 0
        if piled <= _MOST_ACCENTS:
            kept.append(character)
    return "".join(kept)
