"""The words around a match, which often decide what it is. Each look is bounded, so no rule turns quadratic."""

import re

_LINK_START = re.compile(r"://|\w\.[a-z]{2,6}/")


def before(match: re.Match[str], reach: int = 60) -> str:
    return match.string[max(0, match.start() - reach) : match.start()]


def after(match: re.Match[str], reach: int = 30) -> str:
    return match.string[match.end() : match.end() + reach]


def last(pattern: re.Pattern[str], text: str, within: int = 60) -> int:
    """Where the last match near the end of `text` ends, or -1: of two rival cues, the nearer one wins."""
    return max((match.end() for match in pattern.finditer(text, max(0, len(text) - within))), default=-1)


def in_link(match: re.Match[str]) -> bool:
    word = before(match, 300).rpartition(" ")[2].rpartition("\n")[2] + match[0][:8]
    return _LINK_START.search(word) is not None


def digits_of(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


# A word that announces some other long number, right before it.
REFERENCE = re.compile(
    r"""(?<![a-z]) (?=[a-z])
        (?: order|invoice|tracking|ticket|ref|reference|isbn|issn|imei|ean|upc|sku|serial|build|version|case|issue
          | booking|confirmation|transaction|parcel|shipment|part|model|vat|account|customer|policy|patent|[a-z]{0,2}id
          | timestamp|epoch|offset|size|seed|port|inode|sector|block|bug|error|code|run|job
          | bestellung|bestellnummer|rechnung|commande|facture|pedido|factura|ordine|fattura|factuur )s?
        (?: -1[03] | \W{0,3} (?:number|no|nr|num|id|code|is|was)\b ){0,3} [\s:=\#."'(-]{0,4} \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
