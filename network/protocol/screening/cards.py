"""Finding payment card numbers and US social security numbers."""

import re
from collections.abc import Iterator

from .context import NUMBER_IS, UNIT, before, digits_of, follows_a_reference, in_link
from .findings import Finding
from .traced import Traced

_CARD = re.compile(  # The first digit of "4000 0000 0000 0000", grouped or not. The rest is in the lookahead.
    r"""[0-9] (?<![\w+/-].) (?<![0-9][.,].)
        (?= (?P<rest> [0-9]{11,18}
                    | [0-9]{3} (?:[0-9]{2})? (?P<gap>[ .–‐-]|[ ]-[ ]|[ ]{2}) [0-9]{3,13}+ (?:(?P=gap)[0-9]{1,6}+){0,4}
        ) )
    """,
    re.VERBOSE,
)
_END_OF_NUMBER = re.compile(r"(?!\w|[.-][0-9])")
# The lengths of the groups that cards are printed in, longest first.
_GROUPINGS = (
    *[(4, 4, 4, 4, last) for last in (3, 2, 1)],
    *[(4, 4, 4, last) for last in (4, 3, 2, 1)],
    *[(6, 13), (4, 6, 5), (4, 6, 4), (4, 5, 6), (4, 4, 5), (4, 3, 3, 3), (4, 4, 4)],
)
_ISSUED = re.compile(
    r"""  4 (?:\d{12}|\d{15}|\d{18})                                          # Visa
        | (?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720) \d{12}   # Mastercard
        | 3[47] \d{13}                                                        # American Express
        | 3(?:0[0-5]|[689]\d) (?:\d{11}|\d{13}|\d{16})                        # Diners Club
        | (?:6011|64[4-9]\d|6[25]\d\d|35\d\d|220[0-4]) \d{12,15}              # Discover, UnionPay, JCB, Mir
        | (?:1800|2131) \d{11}                                                # JCB's older numbers
        | (?:50[123]\d|5612|5893|6304|6390|67[56]\d|0604) \d{8,15}            # Maestro
        | (?:5[6-8]|63|67) \d{14}                                             # Maestro, InstaPayment, Laser
        | (?:50[6-9]\d|60[678]\d|81[0-7]\d|9792) (?:\d{12}|\d{15})            # Verve, Elo, RuPay, UnionPay, Troy
    """,
    re.VERBOSE,
)
_NO_OTHER_CARD = "".join(rf"(?<!\b{kind}[ ])" for kind in ("id", "identity", "aadhaar", "sim", "health", "green"))
_CARD_WORD = rf"""(?: {_NO_OTHER_CARD} \bcards?\b
                    | \b (?: visa|mastercard|maestro|unionpay|amex|american[ ]express|diners|jcb|ccn?|creditcard
                           | kreditkarte|kartennummer|carte|tarjeta|carta|cartão|kart[ay]|карт[аыуе] ) \b
                    | 卡 | [银銀][联聯] | カード | 카드 | บัตร(?!ประ) | بطاقة | कार्ड )"""
_PAYMENT_WORD = re.compile(
    r"\b(?:charg(?:e|ed|ing)|bill(?:ed|ing)?|pay(?:ing|ment)?|paid|credit|debit(?:ed)?|refund|exp(?:iry|ires)?|cv[vc])\b",
    re.IGNORECASE,
)
_AFTER_A_GROUP = re.compile(r"[0-9]{4}\W{1,3}\Z")
_CALLED_CARD = re.compile(_CARD_WORD, re.VERBOSE | re.IGNORECASE)
# "card number is "
_CALLED_CARD_JUST_BEFORE = re.compile(rf"{_CARD_WORD} (?:[ ](?:number|is))* {NUMBER_IS}", re.VERBOSE | re.IGNORECASE)
_QUANTITY = re.compile(f"[ ]{UNIT}", re.VERBOSE)
_CALLED_PARCEL = re.compile(r"tracking|快[递遞]|[运運][单單]|追跡|伝票|송장|พัสดุ", re.IGNORECASE)
_MORE_GROUPS = re.compile(r"\b\w{2}[0-9]{2} \Z")

# "123-45-6789", "123456789"
_SSN = re.compile(r"[0-9](?<![\w./-].)[0-9]{2}(?P<gap>[ .-]?)[0-9]{2}(?P=gap)[0-9]{4}(?![\w/]|[.-]\w)")
_POSSIBLE_SSN = re.compile(r"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}")
_CALLED_SSN = re.compile(r"(?<![a-z])(?:ssn|ss#|social|itin\b|taxpayer)", re.IGNORECASE)
_CALLED_PHONE = re.compile(r"\b(?:phone|tel|call|fax|mobile)\b", re.IGNORECASE)


def find_cards(view: Traced) -> Iterator[Finding]:
    for match in _CARD.finditer(view.text):
        for written in _possible_numbers(match):
            end, number = match.start() + len(written), digits_of(written)
            if _END_OF_NUMBER.match(view.text, end) and _passes_luhn(number) and _reads_as_a_card(match, number):
                yield Finding("payment_card", match.start(), end)
                break


def find_social_security_numbers(view: Traced) -> Iterator[Finding]:
    for match in _SSN.finditer(view.text):
        lead = before(match, 40)
        unexplained = _POSSIBLE_SSN.fullmatch(match[0]) and not (
            follows_a_reference(lead) or _CALLED_PHONE.search(lead)
        )
        if (unexplained or _CALLED_SSN.search(lead)) and digits_of(match[0]).strip("0"):
            yield Finding("us_ssn", *match.span())


def _possible_numbers(match: re.Match[str]) -> list[str]:
    """Return the card numbers that a run of groups could start with. Its last group may be an expiry date or a CVV."""
    written, gap = match[0] + match["rest"], match["gap"]
    if not gap:
        return [written]
    groups = written.split(gap)
    lengths = tuple(map(len, groups))
    fitting = [grouping for grouping in _GROUPINGS if lengths[: len(grouping)] == grouping]
    if (4, 4, 4, 4) in fitting:
        fitting.remove((4, 4, 4))
    return [gap.join(groups[: len(grouping)]) for grouping in fitting]


def _reads_as_a_card(match: re.Match[str], number: str) -> bool:
    """Return True if the prefix or nearby words suggest a card. One long number in ten passes Luhn's check anyway."""
    lead = before(match, 40)
    if _CALLED_CARD_JUST_BEFORE.search(lead):  # of any issuer
        return number.strip("0") != ""
    nearby = f"{before(match, 70)} {match.string[match.end('rest') : match.end('rest') + 30]}"
    if not _ISSUED.fullmatch(number):
        is_explained = follows_a_reference(lead) or in_link(match) or _AFTER_A_GROUP.search(lead)
        return number[0] in "3456" and not is_explained and _CALLED_CARD.search(nearby) is not None
    if _CALLED_CARD.search(lead):
        return True
    if match["gap"] and len(number) > 12:
        return not (_MORE_GROUPS.search(lead) or _CALLED_PARCEL.search(lead))
    if follows_a_reference(lead) or in_link(match) or _QUANTITY.match(match.string, match.end("rest")):
        return False
    if match["gap"] and _AFTER_A_GROUP.search(lead):
        return False
    return not _is_a_barcode(number) or bool(_CALLED_CARD.search(nearby) or _PAYMENT_WORD.search(nearby))


def _is_a_barcode(number: str) -> bool:
    """Return True if the number has the length and the check digit of a barcode. Many start as cards do."""
    digits = [int(digit) for digit in reversed(number)]
    return len(digits) <= 13 and (sum(digits[::2]) + 3 * sum(digits[1::2])) % 10 == 0


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number)]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
