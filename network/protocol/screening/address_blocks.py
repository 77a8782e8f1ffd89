"""Finding the addresses of any country by their structure: a name with a number, and enough evidence around the two.

The patterns here read the letters of address_tokens.py. No piece of evidence is needed in every country, so each has
a weight, and an address needs `_ENOUGH` in all.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .address_tokens import Tokens, letter_for, tokens_of
from .context import COUNTED, before, surroundings
from .deferred import deferred
from .street_words import LEADING_STREETS, NUMBER_SIGNS, POSSIBLE_ENDINGS, STREET_ENDINGS, STREETS, UNITS
from .traced import Span, Traced

_ENOUGH = 4

# A number that is no price, time or decimal, with the word after it.
_NUMBER = re.compile(
    r"[0-9](?<![\w$€£+/].)(?<![0-9][.,:-].)[\w/-]{0,12}+(?![%\w]|[.,:][0-9])(?=,?[ \n]?(?P<next>[^\W\d_]*))"
)
_TELLING = STREETS | UNITS | NUMBER_SIGNS | {"at", "is"}  # even in lower case

_UNIT = "(?:[UV]H?[nfyL]L?|Hn|LV)"
_NAME = "[WOKSC](?:[pL]{0,2}[WOKSC]){0,4}"
_HOUSE_NUMBER = re.compile("[nfyzP]")
_NAME_AFTER = re.compile(f"L?,?(?P<name>[Skp]{{0,2}}L?{_NAME}k?|Sp{{0,2}}ww?|w{{1,2}}k?)")
_NAME_BEFORE = re.compile(  # "ul. Marszałkowska ", "Karl Johans gate ", "Carrera 7 # "
    f"""(?P<name> [SK]nL?[WO]?(?=H) | S[pL]{{0,2}}{_NAME},{_NAME} | (?:(?:k|Sn?)[pL]{{0,3}}|Lp?)? {_NAME} [kwL]?
                | Sp{{0,2}}ww? | S ) (?P<gap>,?H?) \\Z""",
    re.VERBOSE,
)
_UNITS_BEFORE = re.compile(f"(?:(?:{_UNIT},?){{1,3}}(?:{_NAME},){{0,2}}|[UV]|[fzP]{_NAME},)?H?\\Z")
_TOWN = "(?:p?[WOKC](?:p{0,2}[WOKC]){0,3}+|c)"
_REST = re.compile(  # ", Apt 4, Kadıköy, 34710 İstanbul, Türkiye"
    f"""(?P<units> (?:L(?=[n,U]|\\Z))? (?:n(?=[,UV]))? (?:,?{_UNIT}|,L(?=,)){{0,4}} )
        (?P<places> (?: (?:,{_TOWN}|,?{_UNIT}|{_TOWN}){{0,5}}? ,? (?P<code>[Pzfy]) (?:,?{_TOWN}(?:n(?![wxOW]))?)? )?
                    (?: ,{_TOWN}(?![nfyO]) | ,{_UNIT} | ,[WO]{{1,2}}n(?=,[WOC]) | ,Cn(?![wOW]) | C ){{0,4}} )""",
    re.VERBOSE,
)

_HOME_CUE = deferred(  # "lives at ", "her address is "
    r"""\b (?: (?<!ip[ ])(?<!mac[ ])(?<!mail[ ])(?<!web[ ])(?<!memory[ ])(?<!to[ ]) address
               (?: (?:[ ][\w'’]+){0,5}? [ ](?:is|was|to|as|be|reads) (?:[ ]now)? :? | [ ]?[:=,?–—-] | (?=\n) )
             | (?:live[sd]?|living|resides?|residing|resident|home[ ]is|house[ ]is|flat[ ]is|apartment[ ]is)
               (?:[ ](?:now|here|over|alone))? [ ](?:at|on)
             | (?:adresse|anschrift|direcci[oó]n|domicilio|indirizzo|adres+|endereço|morada|osoite|adresa|адрес|cím)
               (?:[ ](?:ist|lautet|est?|é|è|is|är|er|on|to|je))? :?
             | (?:wohne|wohnt|habite|viv[oe]|abit[oa]|woont?|mor[oa]|mieszkam?|bor|bydlím)
               [ ](?:in|au|à|en|op|na|przy|på)
           ) (?:[ ]der)? [\s"'“]{0,3} \Z"""
)
_DELIVERY_CUE = deferred(  # "send the parcel to ", "located at "
    r"""\b (?: (?: ship(?:ped|ping)? | deliver(?:ed|y)? | (?:post|mail|courier)(?:ed)? | sen[dt] )
               (?:[ ][\w'’]+){0,4}? [ ]to
             | (?: located | situated | staying | pick\w{0,3}[ -]?up(?:[ ]is)? | collect\w{0,3} ) [ ](?:at|on|from)
           ) [\s:"'“]{0,3} \Z"""
)
_PLACE_CUE = deferred(  # "moved to ", "the shop is at "
    r"""\b (?: (?:forward|return|bring|mov|relocat|come|driv|taxi|ride|go|bill)\w{0,4} (?:[ ][\w'’]+){0,4}? [ ]to
             | (?: based | office | shop | store | studio | warehouse | restaurant | house | property | premises | venue
                 | meet | visit | pick | drop | collect | arrive | stop | stay | find | work )\w{0,3}
               (?:[ ][\w'’]+){0,3}? [ ](?:at|on|from|by|near)
             | (?:we['’]re|i['’]m|we[ ]are|i[ ]am)[ ]at | (?:location|destination|venue|office|home|residence)(?=:)
             | address\b[^.!?\d]{0,40}
           ) [\s:"'“]{0,3} \Z"""
)
_INTRODUCED = re.compile(r"(?:\b(?:at|on|to|in|near|from) |:\s{1,3}|\n|\A)\Z")
_JAPANESE_BLOCK = re.compile(r"\d\d?-\d\d?-\d\d?")
_ENGLISH_ENDING = re.compile(r"[aeou]ring\Z")


class _Street(NamedTuple):
    """A guess at a street and its house number, as positions among the tokens."""

    number: int
    name: Span
    is_set_apart: bool = False  # a comma stands between a name and the number after it

    @property
    def number_first(self) -> bool:
        return self.number < self.name[0]

    @property
    def span(self) -> Span:
        return (self.number, self.name[1]) if self.number_first else (self.name[0], self.number + 1)


def find_address_blocks(view: Traced) -> Iterator[Span]:
    numbers = (number.span() for number in _NUMBER.finditer(view.text) if _is_beside_a_name(number))
    for start, end in surroundings(numbers, 90, 140):
        tokens, done = tokens_of(view.text, start, end), 0
        for number in _HOUSE_NUMBER.finditer(tokens.letters):
            for street in _streets(tokens.letters, number.start()) if number.start() >= done else ():
                if block := _block_around(view, tokens, street, done):
                    yield tokens.spans[block[0]][0], tokens.spans[block[1] - 1][1]
                    done = block[1]
                    break


def _is_beside_a_name(number: re.Match[str]) -> bool:
    """Return True if a number could be a house's. Most numbers in prose are ruled out here, before any tokens."""
    lead, next_word = before(number, 30), number["next"]
    word = lead.rstrip(" ,.:").rpartition(" ")[2].rpartition("\n")[2].rpartition(".")[2]
    is_plain = word.isascii() and word.islower() and word not in _TELLING and not word.endswith(STREET_ENDINGS)
    if is_plain and next_word.islower() and next_word not in _TELLING:
        return False
    following = letter_for(next_word) if next_word else ","
    if following in "WOKSCU" or word.endswith(("#", "°", "º")):
        return True
    preceding = letter_for(word) if word[-1:].isalpha() else "x"
    if preceding in "SHUWK" or (following == "w" and word in ("at", "is")):
        return True
    return following not in "xwT" and preceding in "OkwCV"


def _streets(letters: str, number: int) -> Iterator[_Street]:
    """Yield the ways to read a number as a house's: with the name after it, or with the name before it."""
    leading = _NAME_BEFORE.search(letters, max(0, number - 12), number)
    trailing = _NAME_AFTER.match(letters, number + 1) if letters[number - 1 : number] != "T" else None
    streets = [_Street(number, trailing.span("name"))] if trailing and letters[number] != "P" else []
    if leading and (letters[number] in "nfy" or "S" in leading["name"]):
        is_likelier = "S" in leading["name"] or (not leading["gap"] and letters[number + 1 : number + 2] == ",")
        streets.insert(0 if is_likelier else 1, _Street(number, leading.span("name"), leading["gap"] == ","))
    yield from streets


def _block_around(view: Traced, tokens: Tokens, street: _Street, done: int) -> Span | None:
    """Return the tokens of the whole address that the street is part of, or None if too little shows it to be one."""
    start, end = street.span
    units = _UNITS_BEFORE.search(tokens.letters, max(min(done, start), start - 20), start)
    rest = _REST.match(tokens.letters, end)
    if units is None or rest is None:
        return None
    first, last = tokens.spans[units.start()][0], tokens.spans[rest.end() - 1][1]
    weights = (
        _weight_of_street(view, tokens, street),
        _weight_of_units(f"{units[0]},{rest['units']}"),
        _weight_of_places(view, tokens, rest),
        _weight_of_cue(view.lowered[max(0, first - 60) : first]),
        -3 if rest.end() == end and COUNTED.match(view.text, last) else 0,
    )
    return (units.start(), rest.end()) if sum(weights) >= _ENOUGH else None


def _weight_of_street(view: Traced, tokens: Tokens, street: _Street) -> int:
    """Weigh the street and its number. What reads as a year, a version or a count weighs against an address."""
    name = tokens.letters[slice(*street.name)]
    words = [view.lowered[start:end] for start, end in tokens.spans[slice(*street.name)]]
    for_a_year = -2 if tokens.letters[street.number] == "y" else 0
    is_led = words[0] in LEADING_STREETS and not street.number_first and ("W" in name or "n" in name)
    if is_led or ("S" in name and (len(name) > 1 or words[0] not in STREETS)):
        return _ENOUGH + for_a_year // 2
    weight = _weight_of_name(name, words) + for_a_year
    number = view.text[slice(*tokens.spans[street.number])]
    if _JAPANESE_BLOCK.fullmatch(number) and "W" in name:
        return weight + 2
    if street.number_first:
        return weight + _weight_of_number(number, name, words[-1])
    if name == "W" and len(number) == 1 and weight == 0:  # as likely a version
        return -1
    return weight - ("w" in name) - (street.is_set_apart and weight < 2)


def _weight_of_name(name: str, words: list[str]) -> int:
    """Weigh a name that has no sure word for a street: "Mercer Ports", "Michnova", "Senior Engineers"."""
    is_foreign = not all(map(str.isascii, words))
    if "W" in name and words[-1].endswith(POSSIBLE_ENDINGS) and not _ENGLISH_ENDING.search(words[-1]):
        return 3
    if len(name) > 1 and ("K" in name or "k" in name):
        return 2 + is_foreign - 2 * (name == "Ok")  # but not "Cost centre"
    return is_foreign - ("W" not in name)


def _weight_of_number(number: str, name: str, last_word: str) -> int:
    """Weigh a number that stands before the name. A small or round one before a plural is only a count."""
    is_plain = number.isdecimal() and (int(number) < 13 or number.endswith("0"))
    if is_plain and ((last_word.endswith("s") and name[-1] != "W") or name[0] == "w"):
        return -3
    if name.endswith(("WK", "KK")):
        return 2
    return int(len(number) > 2 and not is_plain and len(name) > 1 and "W" in name) - (name[0] == "w")


def _weight_of_units(units: str) -> int:
    lends_its_number = units.startswith(("U,", "V,"))  # "Level 3 Support"
    if "U" in units:
        return _ENOUGH - lends_its_number
    return min(3, 2 * units.count("V") + units.count("H")) - lends_its_number


def _weight_of_places(view: Traced, tokens: Tokens, rest: re.Match[str]) -> int:
    """Weigh the town, country and postcode. A postcode counts less if it could be a year or an amount."""
    places = rest["places"]
    weight = 2 if "C" in places or "c" in places else int("W" in places)
    if rest["code"] and (weight or (rest["code"] == "P" and places.strip(",P"))):
        code = view.text[slice(*tokens.spans[rest.start("code")])]
        is_set_apart = "," in places and not code.endswith("000")
        weight += {"P": 4, "z": 3, "f": 3, "y": 1}[rest["code"]] - 2 * (not is_set_apart)
    return weight + ("V" in places) + 2 * ("U" in places)


def _weight_of_cue(lead: str) -> int:
    for cue, weight in ((_HOME_CUE, _ENOUGH + 2), (_DELIVERY_CUE, _ENOUGH), (_PLACE_CUE, _ENOUGH - 1)):
        if cue().search(lead):
            return weight
    return int(_INTRODUCED.search(lead) is not None)
