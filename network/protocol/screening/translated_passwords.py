"""Finding passwords that are stated in a language other than English: "密码是 ...", "пароль от сервера: ..."."""

import re
from collections.abc import Iterator

from .context import UNIT
from .findings import Finding
from .password_words import AMBIGUOUS_NOUNS, NOUNS, PIN_NOUNS, VERBS
from .scripts import LETTER, LETTERS
from .traced import Traced
from .values import is_password

_ENGLISH_NOUNS = ("password", "passwd", "pass", "pwd", "pw")  # borrowed by most languages
_SHORT_ENGLISH_NOUNS = ("pass", "pw")
_ALL_NOUNS = sorted((*NOUNS, *AMBIGUOUS_NOUNS, *PIN_NOUNS, *_ENGLISH_NOUNS), key=len, reverse=True)
_ASCII_NOUNS = [noun for noun in _ALL_NOUNS if noun.isascii() and noun not in _SHORT_ENGLISH_NOUNS]
_ENGLISH_VERBS = ("is", "to", "on")  # also Dutch, Polish and Finnish

_NOUN = re.compile("|".join(map(re.escape, _ALL_NOUNS)))
# Turkish "şifrem", Indonesian "sandinya" and the like.
_ENDING = r"(?i: -?nya | s[iı] | n[iı]z | m(?:[iı]z)? | e?t | n | ni | ku | mu | 'ım | টি | টা | ي )?"
_VERB = rf"""(?P<verb> (?i:{"|".join(map(re.escape, VERBS))}) ) (?![^\W{LETTERS}]|[{LETTERS}])"""
_SIGN = r"(?P<sign> [:=](?!:|=[ ]) | [-–—→](?=[ ]) | [-=]> )"
_VALUE = r"""(?: (?P<quote>["'`«„“‘]) [ ]? )? (?P<value> [^\s"'`»“”’]{4,128}+ )"""
_CONNECTOR = rf"""[ ]? (?: \([^()\n]{{1,20}}+\) | ["'*\])]{{0,2}} ) [ ]?
            (?:(?:我?(?:已经|已經|刚|现在)?){_VERB}[,.;!?)~]?)? [ ]? {_SIGN}? (?:\*\*)? \s{{0,3}}"""
# What follows the noun: " ist value", ": value".
_DIRECT = re.compile(rf"{_ENDING} (?![^\W{LETTERS}]) {_CONNECTOR} {_VALUE}", re.VERBOSE)
# A few words on whose password it is. Chinese, Japanese and Korean put those before the noun.
_QUALIFIED = re.compile(  # " от сервера: value"
    rf"""{_ENDING} (?: [\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff]{{1,30}}? | (?![^\W{LETTERS}]) )
         (?: [ ] [^\s:=,;!?\u3040-\ud7ff]{{1,30}}? (?<!\.) ){{0,4}}?
         (?: (?:[ ]|(?<=[\u0e01-\u17ff])) {_VERB} [ ]?:? | [ ]?{_SIGN} ) \s{{0,3}} {_VALUE}""",
    re.VERBOSE,
)
_COUNT = re.compile(r"[0-9]+|[A-Za-z]+[0-9]")
_QUANTITY = re.compile(f"[ ](?:{UNIT}|位|桁|文字|段階|要素|자리|단계)", re.VERBOSE)
_END_OF_CLAUSE = re.compile(  # ".", " です"
    r"""["']? [ ]? (?: [\n,.;!] | \Z | です | だ | になり | 입니다 | 이?에요 | 예요 | ครับ | ค่ะ | है )""", re.VERBOSE
)
_LATIN_LETTER = re.compile(r"[a-zà-ž]")
_END_OF_LINE = re.compile(r"[ \r]*(?:\n|\Z)")
_COMPOUND = re.compile(r"(?:[A-Z]{2,6}[v-]?)?[0-9]{1,4}(?:-[^\W\d_]{3,})+")  # 12-stellig, SOCKSv5-Server
_FLAG_OR_FORMAT = re.compile(r"--[a-z-]+\Z|.*(?:%0A|%\.[0-9]|</)")
_DIGIT_OR_SYMBOL = re.compile(r"[0-9]|[!#$%^&*@+~?]\w")
_PATH_OR_SETTING = re.compile(r"[/=:@].*[./]|=|^[A-Z]+-[0-9]+\Z|^v?[0-9]+\.[0-9]")


def find_translated_passwords(view: Traced) -> Iterator[Finding]:
    if view.text.isascii() and not view.mentions(_ASCII_NOUNS):
        return
    for noun in _NOUN.finditer(view.lowered):
        if not LETTER.match(noun[0]) and view.text[noun.start() - 1 : noun.start()].isalpha():
            continue
        for pattern in (_DIRECT, _QUALIFIED):
            if match := pattern.match(view.text, noun.end()):
                value = match["value"].rstrip(".,;:?)")
                if _states_a_password(noun[0], match, value):
                    yield Finding("password", match.start("value"), match.start("value") + len(value))
                    break


def _states_a_password(noun: str, match: re.Match[str], value: str) -> bool:
    """Return True if the value is a password. The less the words promise one, the more it must look like one."""
    end = match.start("value") + len(value)
    if not _leads_to_a_value(noun, match) or not is_password(value, literal=True) or _is_something_else(match, value):
        return False
    is_linked = bool(match["verb"] or match["sign"])
    is_direct = match.re is _DIRECT and noun not in AMBIGUOUS_NOUNS
    if value.isdigit():
        is_announced = is_direct and (is_linked or LETTER.match(noun) is not None)
        is_a_field = is_linked and noun in NOUNS and _END_OF_LINE.match(match.string, match.end()) is not None
        return (is_announced or is_a_field) and len(value) >= (4 if noun in PIN_NOUNS else 6)
    if not (is_direct and is_linked):
        return _is_unmistakable(value)
    if is_password(value, literal=False) and (value.isascii() or _DIGIT_OR_SYMBOL.search(value)):
        return True
    # A plain word stands out only in quotes, as the value of a field, or in a sentence of another script.
    if match["quote"] or (match["sign"] in (":", "=") and _END_OF_LINE.match(match.string, end)):
        return value.isascii() and match["quote"] != "`"
    stands_out = value.isascii() and len(value) >= 6 and not _LATIN_LETTER.match(noun)
    return stands_out and _END_OF_CLAUSE.match(match.string, end) is not None


def _leads_to_a_value(noun: str, match: re.Match[str]) -> bool:
    verb = (match["verb"] or "").lower()
    if noun in _ENGLISH_NOUNS and (not verb or verb in _ENGLISH_VERBS):
        return False  # the rules for English decide
    if noun in _SHORT_ENGLISH_NOUNS and not (match.re is _DIRECT and LETTER.match(verb)):
        return False
    if noun in AMBIGUOUS_NOUNS and LETTER.match(noun) and match.re is _QUALIFIED:
        return False  # the code of a product, say
    return bool(verb) or not match[0].startswith("-")  # Passwort-Formular


def _is_something_else(match: re.Match[str], value: str) -> bool:
    is_a_quantity = _COUNT.fullmatch(value) and _QUANTITY.match(match.string, match.start("value") + len(value))
    return bool(is_a_quantity or LETTER.search(value) or _FLAG_OR_FORMAT.match(value) or _COMPOUND.fullmatch(value))


def _is_unmistakable(value: str) -> bool:
    """Return True if the value has small letters with digits or symbols, and is no address, ticket or version."""
    is_mixed = any(map(str.islower, value)) and (len(value) >= 8 or sum(map(str.isdigit, value)) > 1)
    if not (is_mixed and _DIGIT_OR_SYMBOL.search(value)):
        return False
    return is_password(value, literal=False) and not _PATH_OR_SETTING.search(value)
