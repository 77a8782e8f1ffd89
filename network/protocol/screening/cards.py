"""Payment cards and US social security numbers."""

import re
from collections.abc import Iterator

from .context import REFERENCE, before, digits_of, in_link
from .findings import Finding
from .traced import Traced

_CARD = re.compile(
    r"""[2-6] (?<![\w+/-].) (?<![0-9][.,].)
        (?= (?P<rest> [0-9]{12,18}
                    | [0-9]{3} (?P<gap>[ .-]|[ ]-[ ]|[ ]{2})
                      (?: [0-9]{6} (?P=gap) [0-9]{4,5} | [0-9]{4} (?P=gap) [0-9]{4} (?P=gap) [0-9]{1,4} ) )
            (?! \w | [.-][0-9] ) )
    """,
    re.VERBOSE,
)
_ISSUED = re.compile(
    r"""  4 (?:\d{12}|\d{15}|\d{18})                                  # Visa
        | (?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720) \d{12} # Mastercard
        | 3[47] \d{13}                                                # American Express
        | 3(?:0[0-5]|[689]\d) \d{11}                                  # Diners Club
        | (?:6011|64[4-9]\d|6[25]\d\d|35[2-8]\d|220[0-4]) \d{12}      # Discover, UnionPay, JCB, Mir
        | (?:50[123]\d|5893|6304|67[56]\d) \d{12}                     # Maestro
    """,
    re.VERBOSE,
)
_CALLED_CARD = re.compile(r"\b(?:card|visa|mastercard|amex|cc|kreditkarte|carte|tarjeta|carta)\b", re.IGNORECASE)
_MORE_GROUPS = re.compile(r"\b\w{2}[0-9]{2} \Z")

_SSN = re.compile(r"[0-9](?<![\w./-].)[0-9]{2}(?P<gap>[ .-]?)[0-9]{2}(?P=gap)[0-9]{4}(?![\w/]|[.-]\w)")
_POSSIBLE_SSN = re.compile(r"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}")
_CALLED_SSN = re.compile(r"(?<![a-z])(?:ssn|ss#|social|itin\b|taxpayer)", re.IGNORECASE)
_CALLED_PHONE = re.compile(r"\b(?:phone|tel|call|fax|mobile)\b", re.IGNORECASE)


def find_cards(view: Traced) -> Iterator[Finding]:
    for match in _CARD.finditer(view.text):
        number = match[0] + digits_of(match["rest"])
        if _ISSUED.fullmatch(number) and _passes_luhn(number) and _reads_as_a_card(match):
            yield Finding("payment_card", match.start(), match.end("rest"))


def find_social_security_numbers(view: Traced) -> Iterator[Finding]:
    for match in _SSN.finditer(view.text):
        lead = before(match, 40)
        unexplained = _POSSIBLE_SSN.fullmatch(match[0]) and not (REFERENCE.search(lead) or _CALLED_PHONE.search(lead))
        if (unexplained or _CALLED_SSN.search(lead)) and digits_of(match[0]).strip("0"):
            yield Finding("us_ssn", *match.span())


def _reads_as_a_card(match: re.Match[str]) -> bool:
    """One long number in ten passes Luhn's check by chance: ids, barcodes, the middle of an IBAN."""
    lead = before(match, 40)
    if _CALLED_CARD.search(lead):
        return True
    if match["gap"]:
        return not (_MORE_GROUPS.search(lead) or "tracking" in lead.lower())
    return len(match["rest"]) in (13, 14, 15) and not (REFERENCE.search(lead) or in_link(match))


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number)]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
