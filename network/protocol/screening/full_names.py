"""Finding the full name of the agent's own person.

A name counts if the words around it introduce it (introductions.py). Any other name that looks like a person's is
presumed to be the writer's too, unless the words around it show otherwise (other_names.py).
"""

import re
import unicodedata
from collections.abc import Iterator

from . import introductions, other_names
from .asian_names import find_asian_names
from .context import before, surroundings
from .cues import places_of
from .deferred import deferred
from .known_names import GIVEN_NAMES, PLACE_WORDS, PLACES, WELL_KNOWN, WORDLIKE_SURNAMES
from .lexicon import BRANDS, FIRM_WORDS, FUNCTION_WORDS, MONTHS, UPPER, is_coined, is_everyday, is_ordinary, word_set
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
_PLACE_STARTS = word_set(
    "san santa santo são sao los las new fort saint south east hong united puerto costa villa casa bad den"
)
_VAGUE_TITLES = word_set("Sr SR MS Chief Eng Pan")  # titles that have other meanings
_REGISTER_WORDS = word_set("surname name under passenger guest attendee")
_ALSO_REGIONS = word_set("georgia victoria jordan florence milan sofia charlotte")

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
_SURNAME_FIRST = deferred(  # ": Lindqvist, Annika."
    rf"""(?: : | [ ](?:under|as|is|it['’]s|reads?|for|name) ) [ ]["“]?
         (?P<name> (?P<surname>(?:{_PARTICLE}[ ]){{0,2}}{_WORD}) ,[ ] (?P<given>{_WORD}) (?:[ ]{_WORD})?+ )
         (?! ,?[ ](?:and|or|&)[ ]{UPPER} | ,[ ]{UPPER} | [\w'’] )"""
)
_SMALL_WORD = deferred(  # Words that follow a name as a subject or an object, and are no nouns.
    r"""[ ] (?: an? | the | this | that | his | her | down | up | off | out | over | back | last | next | until | within
              | before | after | around | near | outside | between | during | under | since | once | while | rather
              | instead | first | straight | right | now | soon | only | also | just | never | always | himself
              | herself | tomorrow | tonight | should | must | may | might | does | did | said | sent | know | come
              | call | ring | bring | sign | charges | arrives | accepts | agrees | recommends | \w+ly | \w+n['’]t ) \b
        | [ ][a-z]{3,12}s[ ](?:an?|the|off|up|his|her|all|every|you|me|us|it)\b | ['’]s[ ]name"""
)
_ITEM_BEFORE = deferred(rf"(?<=[ ]) {UPPER}\w*+ ,[ ] \Z")
_ITEM_AFTER = deferred(rf",[ ] (?:and[ ])? (?!I\b){UPPER}")
_CAPITAL_AFTER_A_COMMA = deferred(rf",[ ]({UPPER}\w{{1,20}})")
_SURNAME_ENDING = re.compile(
    r"..(?:s[eo]n|sk[iay]|cki|wicz|czyk|[oe]va?|enko|[cy]?huk|escu|ez|i[cć]|vich|yan|o[gğ]lu|dottir|poulos|akis|berg"
    r"|str[oö]m|qvist|gren|mann?|stein|[ei]lli|etti|ini|moto|mura|kawa|zadeh|shvili|nen)\Z|\A(?:ma?c|o['’]|[ae]l-)..."
)
# German gives every noun a capital, so a job's title can look like a name: "Leiter der Abteilung Investitionen".
_GERMAN_WORD = re.compile(r"\w{5}(?:ung(?:en)?|tion(?:en)?|[hk]eit|schaft|(?:ier|lich|end)t?er)\Z|\w{4}ischer?\Z")
_BEFORE_LOWER_CASE = ("name is ", "name's ", "name: ", "owner is ", "boss is ", "owner, ", "behalf of ", "writing for ")
_INNER_CAPITAL = re.compile(r"[^\W_](?<!Mc)(?<!Mac)(?<!D[ei])(?<!L[ae])[A-Z]")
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
        spans.update(introduced, (span for span in _not_introduced(view, start, end) if span[1] not in ends))
    spans.update(_with_the_surname_first(view))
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
    if first in FUNCTION_WORDS or second in FUNCTION_WORDS or second in _FIRM_ENDINGS:
        return False
    return first in GIVEN_NAMES or not (is_ordinary(first) and is_ordinary(second))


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


def _not_introduced(view: Traced, start: int, end: int) -> Iterator[Span]:
    """Yield the names that later words explain, and those that nothing gives to anyone else."""
    others_end = None  # where the last name that is someone else's ends
    for run in _CAPITALISED().finditer(view.text, start, end):
        name = _name_in(run, is_certain=bool(run["title"]), skips_opening=True)
        if name and _is_explained(view, run.start() if run["title"] else name[0], name):
            yield name
            continue
        if others_end and other_names.LISTED_AFTER().fullmatch(view.lowered, others_end, run.start()):
            others_end = run.end()
        elif name := _persons_name_in(view, run):
            first = run.start() if run["title"] else name[0]
            if other_names.is_someone_elses(view.lowered, first, name[1]):
                others_end = run.end()
            else:
                yield name
        elif _is_well_known(run["words"].lower().split()):
            others_end = run.end()


def _is_explained(view: Traced, start: int, name: Span) -> bool:
    """Return True if words such as "here" or "my owner" follow the name, or it stands alone as a signature."""
    lead, end = view.lowered[max(0, start - 12) : start], name[1]
    return bool(
        introductions.CLAIMED_AFTERWARDS().match(view.lowered, end)
        or (introductions.SPEAKING().match(view.lowered, end) and introductions.OPENING().search(lead))
        or (_ends_the_text(view.text, end) and introductions.BEFORE_A_SIGNATURE().search(lead))
        or _is_loosely_claimed(view, start, name)
    )


def _persons_name_in(view: Traced, run: re.Match[str]) -> Span | None:
    """Return the span of what looks like a person's name without any cue. The bar is higher than in `_name_in`."""
    pieces = list(_PIECE.finditer(view.text, *run.span("words")))
    if len(pieces) > 2 and _opens_a_sentence(view, pieces[0]):
        del pieces[0]
    while pieces and (_is_outside_a_name(pieces[0][0]) or pieces[0][0] in _PARTICLES):
        del pieces[0]
    pieces = _up_to_the_end_of_a_name(pieces)
    if len(pieces) > 2 and pieces[-1][0].isupper() and not pieces[0][0].isupper():  # a qualification
        del pieces[-1]
    written = [piece[0] for piece in pieces if piece[0] not in _PARTICLES]
    words = [piece[0].lower() for piece in pieces]
    if not 2 <= len(written) <= 4 or words[0] in _TITLES or _names_a_thing(words):
        return None
    span = pieces[0].start(), pieces[-1].end()
    has_a_title = run["title"] and run["title"].strip(". ") not in _VAGUE_TITLES
    return span if has_a_title or (_looks_personal(view, span, written) and not _is_in_a_list(view, span)) else None


def _is_in_a_list(view: Traced, span: Span) -> bool:
    """Return True if capitalised words stand on both sides, as in a list of firms or tools."""
    start, end = span
    return bool(_ITEM_AFTER().match(view.text, end) and _ITEM_BEFORE().search(view.text, max(0, start - 30), start))


def _opens_a_sentence(view: Traced, piece: re.Match[str]) -> bool:
    """Return True if the word has its capital only because it comes first: "Expect", "Sadly"."""
    word = piece[0].lower()
    if not introductions.OPENING().search(view.lowered[max(0, piece.start() - 3) : piece.start()]):
        return False
    return word not in GIVEN_NAMES and word not in PLACE_WORDS and is_everyday(word)


def _names_a_thing(words: list[str]) -> bool:
    if words[0] in _PLACE_STARTS or words[-1] in MONTHS - GIVEN_NAMES or _is_well_known(words):
        return True
    if words[0] not in GIVEN_NAMES and any(map(_GERMAN_WORD.search, words)):
        return True
    return not all(known.isdisjoint(words) for known in (_FIRM_ENDINGS, BRANDS, PLACE_WORDS))


def _looks_personal(view: Traced, span: Span, written: list[str]) -> bool:
    """Return True if the words are a person's name by their look, or by their look and their place in the sentence."""
    words = [word.lower() for word in written]
    first, last = words[0], words[-1]
    are_english = list(map(_is_english, words))
    if _starts_with_a_given_name(first):
        return not any(are_english) and not (is_coined(first) and is_coined(last) and "-" not in last)
    if any(are_english) or first in WORDLIKE_SURNAMES or any(map(_is_styled_as_a_product, written)):
        return False
    if _SURNAME_ENDING.search(last):
        return True
    if _describes_a_noun(view, span[1]):
        return False
    is_a_firms = is_coined(first) and not _starts_with_a_given_name(last)
    return not is_a_firms and other_names.stands_as_a_person(view, *span)


def _describes_a_noun(view: Traced, end: int) -> bool:
    return not (introductions.AFTER_A_NAME().match(view.text, end) or _SMALL_WORD().match(view.text, end))


def _is_english(word: str) -> bool:
    if word in WORDLIKE_SURNAMES or word in GIVEN_NAMES:
        return False
    if len(word) < 4 and not is_ordinary(word):  # "Lim", "Ojo"
        return False
    return all(map(is_everyday, word.split("-"))) or (word.endswith(("ing", "ers")) and len(word) > 8)


def _is_styled_as_a_product(word: str) -> bool:
    """Return True for an acronym, or a capital inside a word: "CRM", "QuickBooks"."""
    return _INNER_CAPITAL.search(word) is not None and not (word.isupper() and len(word) > 5)


def _with_the_surname_first(view: Traced) -> Iterator[Span]:
    """Yield the names that are written as in a register: "Lindqvist, Annika"."""
    after_commas = map(str.lower, _CAPITAL_AFTER_A_COMMA().findall(view.text))
    is_a_register = not _REGISTER_WORDS.isdisjoint(view.vocabulary)
    if not any(is_a_register or _starts_with_a_given_name(word) for word in after_commas):
        return
    for match in _SURNAME_FIRST().finditer(view.text):
        surname, given = match["surname"].lower(), match["given"].lower()
        is_a_surname = surname in WORDLIKE_SURNAMES or not (
            is_everyday(surname) or surname in GIVEN_NAMES or surname in BRANDS or surname in MONTHS
        )
        is_announced = not _REGISTER_WORDS.isdisjoint(re.findall(r"\w+", (before(match, 20) + match[0]).lower()))
        is_a_given_name = (is_announced and not is_everyday(given)) or (
            _starts_with_a_given_name(given) and given not in _ALSO_REGIONS
        )
        if is_a_surname and is_a_given_name and not other_names.is_someone_elses(view.lowered, *match.span("name")):
            yield match.span("name")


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
    pieces = _up_to_the_end_of_a_name(pieces)
    words = [piece[0].lower() for piece in pieces]
    if len(words) < 2 or words[0] in _TITLES or not _is_a_persons(words, is_certain=is_certain):
        return None
    return pieces[0].start(), pieces[-1].end()


def _up_to_the_end_of_a_name(pieces: list[re.Match[str]]) -> list[re.Match[str]]:
    pieces = pieces[: next((at for at, piece in enumerate(pieces) if _is_outside_a_name(piece[0])), None)]
    while pieces and (pieces[-1][0] in _PARTICLES or len(pieces[-1][0].rstrip(".")) == 1):
        del pieces[-1]
    return pieces


def _is_outside_a_name(word: str) -> bool:
    lowered = word.lower().replace("’", "'")
    return lowered in FUNCTION_WORDS or lowered in _ROLES


def _is_a_persons(words: list[str], *, is_certain: bool) -> bool:
    if is_certain and words[0] not in BRANDS:
        return not all(map(is_ordinary, words)) and words[-1] not in _FIRM_ENDINGS
    if not (FIRM_WORDS.isdisjoint(words) and BRANDS.isdisjoint(words)) or _is_well_known(words):
        return False
    if words[-1] in PLACE_WORDS:
        return False
    if _starts_with_a_given_name(words[0]):
        return True
    if words[0] in _PLACE_STARTS or is_coined(words[0]) or (words[-1].endswith("ing") and len(words[-1]) > 7):
        return False
    return not (is_ordinary(words[0]) or is_ordinary(words[-1]))


def _is_well_known(words: list[str]) -> bool:
    keys = [_without_accents("_".join(words[:size])) for size in (2, 3)]
    return not (WELL_KNOWN.isdisjoint(keys) and PLACES.isdisjoint(keys))


def _starts_with_a_given_name(name: str) -> bool:
    first = _without_accents(name.partition(" ")[0])
    return first in GIVEN_NAMES or first.partition("-")[0] in GIVEN_NAMES


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))
