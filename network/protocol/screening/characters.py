"""The first step towards inert text: normalising characters, and removing those that a reader cannot see."""

import re
import unicodedata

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
_EMOJI = r"[\xa9\xae\u203c\u2049\u2190-\u21ff\u2300-\u27bf\u2934\u2935\u2b00-\u2bff\u3030\u303d\U0001f000-\U0001faff]"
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
# NFKC sorts a pile of accents in quadratic time. Unicode's stream-safe format stops at 30, and so does this.
_MOST_ACCENTS = 30
_POSSIBLE_PILE = re.compile(rf"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){{{_MOST_ACCENTS + 1},}}")


def clean_characters(view: Traced) -> Traced:
    """Return the view in NFKC with LF line ends, without invisible characters or more than 30 accents on a letter."""
    if view.text.isascii() and view.text.replace("\n", "").isprintable():
        return view
    view = view.sub(_LINE_END, "\n").sub(_INVISIBLE).sub(_JOINER, _joiner_if_needed).sub(_POSSIBLE_PILE, _limit_accents)
    if unicodedata.is_normalized("NFKC", view.text):
        return view
    # An edit that changes the length of a run blurs the positions in it, so full-width forms go first, one for one.
    view = view.sub(_FULL_WIDTH, lambda run: unicodedata.normalize("NFKC", run[0])).sub(_ELLIPSIS, "...")
    return view.edit(map(_normalised, _BEYOND_ASCII.finditer(view.text)))


def _normalised(run: re.Match[str]) -> Edit:
    normal = unicodedata.normalize("NFKC", run[0])
    unchanged = int(normal[0] == run[0][0])  # the last character of a number, say, before the run
    return run.start() + unchanged, run.end(), normal[unchanged:]


def _joiner_if_needed(joiner: re.Match[str]) -> str:
    return joiner[0] if _NEEDED_JOINER.match(joiner.string, joiner.start()) else ""


def _limit_accents(run: re.Match[str]) -> str:
    kept, piled = [], 0
    for character in run[0]:
        piled = piled + 1 if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]) else 0
        if piled <= _MOST_ACCENTS:
            kept.append(character)
    return "".join(kept)
