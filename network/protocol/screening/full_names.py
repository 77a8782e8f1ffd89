"""Finding the full name of the agent's own person. The words around a name decide whose it is: see introductions.py."""

import re
import unicodedata
from collections.abc import Iterator

from . import introductions
from .asian_names import find_asian_names
from .context import surroundings
from .cues import places_of
from .deferred import deferred
from .known_names import GIVEN_NAMES, WELL_KNOWN
from .lexicon import BRANDS, FIRM_WORDS, FUNCTION_WORDS, UPPER, is_coined, is_ordinary, word_set
from .scripts import LETTER, LETTERS
from .traced import Span, Traced

_MOST_REPEATED_NAMES = 8

_TITLES = word_set("""mr mrs ms mx miss dr prof professor doctor sir dame rev herr frau herrn mme mlle madame monsieur
                      sr sra señor señora sig dott dra ing eng adv pan pani shri smt sheikh capt
                      chief rabbi imam""")
_PARTICLES = word_set("""van von der den de del della di da das do dos du la le las los ter ten bin bint binti ibn ben
                         al el abu af zu y ní ó mac op""")
_ROLES = word_set("founder co-founder cofounder owner ceo cto cfo coo director manager president phd md mba esq")
_FIRM_ENDINGS = FIRM_WORDS - {"law"}
_PLACE_STARTS = word_set("san santa los las new fort saint south east hong united")

_WORD = (
    rf"(?:(?:[ae]l-|d['’])?{UPPER} (?: \.(?:-?{UPPER}\.){{0,2}} | (?:[^\W\d_]|-(?=\w)|['’](?!s\b)(?=\w)){{0,30}}+ ))"
)
_PARTICLE = f"(?:{'|'.join(sorted(_PARTICLES))})"
_TITLE = rf"(?i:{'|'.join(sorted(_TITLES))})\.?[ ]"
# Two capitals in a row, perhaps with particles between them. This is quick, and most text has none.
_HINT = deferred(
    rf"""({UPPER} (?<!\w.) (?:\.|[\w'’-]{{1,30}}+)) [ ] (?:{_PARTICLE}[ ]|[ae]l-|d['’]|["“]){{0,3}}
         (?=({UPPER}\w{{0,30}}))"""
)
_CAPITALISED = deferred(  # "Dr. Ingrid van der Meulen"
    rf"""(?<![\w'’]) (?P<title>(?:{_TITLE}){{1,3}})?
         (?P<words> {_WORD} (?: [ ] (?:{_PARTICLE}[ ]|["“]\w{{2,12}}["”][ ]){{0,3}} {_WORD} ){{1,6}} ) (?![\w@])"""
)
_IN_LOWER_CASE = deferred(  # "sarah lindgren"
    rf"(?!{LETTER.pattern}) ([^\W\d_]{{2,20}}+) [ ] (?:{_PARTICLE}[ ]){{0,2}} ([^\W\d_{LETTERS}]{{2,20}}+) (?![\w@'’])"
)
_IN_TWO_FIELDS = deferred(  # "first name Lotte, last name Vermeulen"
    rf"""(?i:(?:first|given)[ _]name) (?:[ ]is)? \W{{1,4}} (?P<first>{_WORD}) \W{{1,4}} (?:(?:and|my|her|his)[ ]){{0,2}}
         (?i:(?:last|family)[ _]name|surname) (?:[ ]is)? \W{{1,4}} (?P<last>{_WORD})"""
)
_BEFORE_LOWER_CASE = ("name is ", "name's ", "name: ", "owner is ", "boss is ", "owner, ", "behalf of ", "writing for ")
_PIECE = re.compile(r"\S+")


def find_full_names(view: Traced) -> Iterator[Span]:
    spans = set(find_asian_names(view))
    hints = [hint.span() for hint in _HINT().finditer(view.text) if _could_be_a_name(hint[1].lower(), hint[2].lower())]
    for phrase in filter(view.lowered.__contains__, _BEFORE_LOWER_CASE):
        places = (start + len(phrase) for start in places_of(phrase, view.lowered))
        hints += [(place, place) for place in places if view.text[place : place + 1].islower()]
    if "name" in view.vocabulary:
        spans.update(match.span(part) for match in _IN_TWO_FIELDS().finditer(view.text) for part in ("first", "last"))
    for start, end in surroundings(sorted(hints), 70, 60):
        introduced = list(_introduced(view, start, end))
        ends = {last for _, last in introduced}
        spans.update(introduced, (span for span in _explained_afterwards(view, start, end) if span[1] not in ends))
    yield from spans
    # A name can only be masked if it is found wherever it is repeated.
    for name in sorted({view.text[start:end] for start, end in spans})[:_MOST_REPEATED_NAMES]:
        if " " in name or not name.isascii():
            yield from ((start, start + len(name)) for start in places_of(name, view.text))


def canonical_name(value: str) -> str:
    """Return the name in lower case, without accents, titles or punctuation. Asian names also lose their spaces."""
    if LETTER.search(value):
        return "".join(value.casefold().split())
    words = re.findall(r"[^\W_]+", _without_accents(value.casefold()))
    while len(words) > 2 and words[0] in _TITLES:
        del words[0]
    return " ".join(words)


def _could_be_a_name(first: str, second: str) -> bool:
    """Return False for most pairs of capitalised words in prose, which then cost nothing more."""
    return not (first in FUNCTION_WORDS or second in FUNCTION_WORDS or second in _FIRM_ENDINGS)


def _introduced(view: Traced, start: int, end: int) -> Iterator[Span]:
    """Yield the names that follow words such as "my owner" or "best regards"."""
    for cue in introductions.BEFORE_A_NAME().finditer(view.lowered, start, end):
        run = _CAPITALISED().match(view.text, cue.end())
        if run is None:
            words = _IN_LOWER_CASE().match(view.text, cue.end())
            if words and words[0].islower() and _is_a_name_in_lower_case(words, cue):
                yield words.span()
            continue
        is_certain = bool(cue["stated"] or cue["certain"])
        name = _name_in(run, is_certain=is_certain or bool(run["title"]))
        if name and (is_certain or _is_presented(view, cue, name[1])):
            yield name


def _is_a_name_in_lower_case(words: re.Match[str], cue: re.Match[str]) -> bool:
    first, last = words.groups()
    if (
        is_ordinary(first)
        or is_ordinary(last)
        or last.endswith(("ed", "ing", "ly"))
        or last in ("here", "wants", "needs")
    ):
        return False
    return bool(cue["stated"]) or (
        first in GIVEN_NAMES and not is_coined(first) and cue.lastgroup in ("certain", "likely")
    )


def _is_presented(view: Traced, cue: re.Match[str], end: int) -> bool:
    """Return True if a cue that has other uses too presents the name that ends at `end`."""
    if cue["likely"]:
        if introductions.ABOUT_THE_READER().search(view.lowered, max(0, cue.start() - 30), cue.start()):
            return False
        return introductions.AFTER_A_NAME().match(view.text, end) is not None or "helping" in cue[0]
    signature = introductions.END_OF_A_SIGNATURE().match(view.lowered, end)
    if signature is None or cue[0] in ("best ", "thanks ", "thank you "):
        return False
    if cue["thanks"] and "\n" not in cue[0]:  # it may thank the reader by name
        return cue.start() > 0 and not view.text.startswith(".", end) and signature["more"] is None
    return True


def _explained_afterwards(view: Traced, start: int, end: int) -> Iterator[Span]:
    """Yield the names that stand before words such as "here" or "my owner", or alone as a signature."""
    for run in _CAPITALISED().finditer(view.text, start, end):
        if name := _name_in(run, is_certain=bool(run["title"]), skips_opening=True):
            first = run.start() if run["title"] else name[0]
            lead, last = view.lowered[max(0, first - 12) : first], name[1]
            if (
                introductions.CLAIMED_AFTERWARDS().match(view.lowered, last)
                or (introductions.SPEAKING().match(view.lowered, last) and introductions.OPENING().search(lead))
                or (_ends_the_text(view.text, last) and introductions.BEFORE_A_SIGNATURE().search(lead))
                or _is_loosely_claimed(view, first, name)
            ):
                yield name


def _is_loosely_claimed(view: Traced, start: int, name: Span) -> bool:
    """Return True if the sentence ties the name to the writer. `start` is where its title starts, if it has one."""
    lead = view.lowered[max(0, start - 80) : start]
    cue = introductions.LOOSELY_AFTER().match(view.lowered, name[1])
    if cue is None and introductions.AFTER_A_NAME().match(view.text, name[1]):
        cue = introductions.LOOSELY_BEFORE().search(lead)
    is_a_persons = start < name[0] or _starts_with_a_given_name(view.lowered[slice(*name)])
    if cue is None or (cue["vague"] and not is_a_persons):
        return False
    return not introductions.SOMEONE_ELSE().search(lead)


def _ends_the_text(text: str, position: int) -> bool:
    rest = text[position : position + 60]
    return len(rest) < 60 and (
        not rest.strip() or (rest[:2] in (", ", " |") and not rest.rstrip().endswith((".", "?")))
    )


def _name_in(run: re.Match[str], *, is_certain: bool, skips_opening: bool = False) -> Span | None:
    """Return the span of the person's name in a run of capitalised words, or None if it names something else."""
    pieces = list(_PIECE.finditer(run.string, *run.span("words")))
    while skips_opening and pieces and _is_outside_a_name(pieces[0][0]):
        del pieces[0]
    pieces = pieces[: next((at for at, piece in enumerate(pieces) if _is_outside_a_name(piece[0])), None)]
    while pieces and (pieces[-1][0] in _PARTICLES or len(pieces[-1][0].rstrip(".")) == 1):
        del pieces[-1]
    words = [piece[0].lower() for piece in pieces]
    if len(words) < 2 or words[0] in _TITLES or not _is_a_persons(words, is_certain=is_certain):
        return None
    return pieces[0].start(), pieces[-1].end()


def _is_outside_a_name(word: str) -> bool:
    lowered = word.lower().replace("’", "'")
    return lowered in FUNCTION_WORDS or lowered in _ROLES


def _is_a_persons(words: list[str], *, is_certain: bool) -> bool:
    if is_certain and words[0] not in BRANDS:
        return not all(map(is_ordinary, words)) and words[-1] not in _FIRM_ENDINGS
    if not (FIRM_WORDS.isdisjoint(words) and BRANDS.isdisjoint(words)) or _is_well_known(words):
        return False
    if _starts_with_a_given_name(words[0]):
        return True
    if words[0] in _PLACE_STARTS or is_coined(words[0]) or (words[-1].endswith("ing") and len(words[-1]) > 7):
        return False
    return not (is_ordinary(words[0]) or is_ordinary(words[-1]))


def _is_well_known(words: list[str]) -> bool:
    return any("_".join(words[:size]) in WELL_KNOWN for size in (2, 3))


def _starts_with_a_given_name(name: str) -> bool:
    first = _without_accents(name.partition(" ")[0])
    return first in GIVEN_NAMES or first.partition("-")[0] in GIVEN_NAMES


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))
