"""Finding bank accounts: IBANs, and the national numbers that go with a sort code or a routing number."""

import re
from collections.abc import Iterator

from .context import before, digits_of
from .scripts import in_ascii
from .traced import Span, Traced

_COUNTRIES_BY_LENGTH = {
    15: "NO",
    16: "BE",
    18: "DK FI FO GL NL SD",
    19: "MK SI",
    20: "AT BA EE KZ LT LU MN XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ OM TL",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "LY PT ST",
    26: "IS TR",
    27: "FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HU LB NI PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU",
    31: "MT SC",
    32: "LC",
    33: "RU",
}
_LENGTHS = {country: length for length, countries in _COUNTRIES_BY_LENGTH.items() for country in countries.split()}

# "gb33 bukb 2020 1555 5555 55", with all but its first four characters in the lookahead
_IBAN_START = re.compile(r"\b(?P<country>[a-z]{2}) ?[0-9]{2}(?=(?P<rest>(?:[ .-]?[a-z0-9]){11,30}))")
_CHECK_DIGITS = re.compile(r"[0-9](?:(?<=\b[a-z]{2}.)|(?<=\b[a-z]{2} .)(?P<gap>))")  # digits are quicker to find
_IBAN_HINT = re.compile(r"[0-9](?:[ .-]?[0-9]){5}")
_GROUPS_WITH_DIGITS = re.compile(r"(?:[ -]?[a-z]{4})?(?:[ -]?[a-z]{0,4}[0-9][a-z0-9]*){1,8}")
_PRINTED = re.compile(r"[A-Z]{2}[0-9]{2}(?: [A-Z0-9]{4})+(?: [A-Z0-9]{1,3})?")
_CUE = re.compile(r"iban|\b(?:bank|account|konto|compte|cuenta|conto|rekening|wire|transfer|sepa)", re.IGNORECASE)

_BANK_CODE = r"(?:sort[ -]?code|routing|aba|bsb|transit)(?:[ ](?:number|no))?(?:[ ]is)?\W{1,4}[0-9][0-9 -]{4,9}[0-9]"
_ACCOUNT = r"(?:account|acct|acc)(?:[ ](?:number|no))?(?:[ ]is)?\W{1,4}[0-9]{6,17}"
_NATIONAL = re.compile(  # "sort code 20-20-15, account 55555555"
    rf"\b(?:{_BANK_CODE}\D{{1,20}}?{_ACCOUNT}|{_ACCOUNT}\D{{1,20}}?{_BANK_CODE}|bank[ ]{_ACCOUNT})\b"
)
_CALLED_ACCOUNT = re.compile(  # "口座番号は 1234567"
    r"""(?: [银銀]行[账帳][号號户戶] | 收款[账帳][号號户戶] | 口座(?:番号)? | 계좌(?:[ ]?번호)? | เลข(?:ที่)?บัญชี )
        [是为為は는]? (?:คือ)? [ :]{0,3} (?:(?:普通|当座)[ :]{0,3})? (?P<number> [0-9] (?:[ -]?[0-9]){6,20}+ )""",
    re.VERBOSE,
)


def find_bank_accounts(view: Traced) -> Iterator[Span]:
    if not _IBAN_HINT.search(view.text):
        return
    for digits in _CHECK_DIGITS.finditer(view.lowered):
        match = _IBAN_START.match(view.lowered, digits.start() - (3 if digits["gap"] is not None else 2))
        if match and match["country"].upper() in _LENGTHS and (end := _end_of_iban(match, view.text)):
            yield match.start(), end
    if not view.text.isascii():
        yield from (match.span("number") for match in _CALLED_ACCOUNT.finditer(view.text))
    if "acc" in view.lowered:
        yield from (match.span() for match in _NATIONAL.finditer(view.lowered))


def canonical_bank_account(value: str) -> str:
    """Return an IBAN in capitals without its spaces, or only the digits of any other account number."""
    compact = "".join(filter(str.isalnum, in_ascii(value))).upper()
    return compact if compact[2:4].isdigit() else digits_of(compact)


def _end_of_iban(match: re.Match[str], text: str) -> int | None:
    """Return where the IBAN that starts at `match` ends, or None if it is not an IBAN."""
    start, length = match.start(), _LENGTHS[match["country"].upper()]
    positions = [position for position in range(start, match.end("rest")) if text[position].isalnum()][:length]
    iban, end = "".join(match.string[position] for position in positions), positions[-1] + 1
    whole = len(iban) == length and not text[end : end + 1].isalnum() and sum(map(str.isdigit, iban)) > length / 2
    if whole and (_has_valid_checksum(iban) or _PRINTED.fullmatch(text, start, end)):
        return end
    # A mistyped account number gives away as much as a correct one.
    groups = _GROUPS_WITH_DIGITS.match(match["rest"])
    if groups and sum(map(str.isdigit, groups[0])) >= 10 and _CUE.search(before(match, 40)):
        called_iban = "iban" in before(match, 40)
        return end if whole else match.end() + groups.end() if called_iban else None
    return None


def _has_valid_checksum(iban: str) -> bool:
    return int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4])) % 97 == 1
