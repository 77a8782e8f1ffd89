"""Reading a number as people write it: "1,200", "1.200,50", "1.2k", "nine hundred" or "5万"."""

import re
from decimal import Decimal

from .amounts import ASIAN_SCALE, FIGURE, SCALE, SPELLED

_SCALES = {
    **dict.fromkeys(("k", "thousand", "mil", "千", "천", "พัน"), 10**3),
    **dict.fromkeys(("m", "mm", "mio", "million", "ล้าน"), 10**6),
    **dict.fromkeys(("b", "bn", "billion"), 10**9),
    **dict.fromkeys(("十", "십"), 10),
    **dict.fromkeys(("hundred", "百", "백", "ร้อย"), 100),
    **dict.fromkeys(("万", "萬", "만", "หมื่น"), 10**4),
    **dict.fromkeys(("lakh", "lakhs", "แสน"), 10**5),
    **dict.fromkeys(("crore", "crores"), 10**7),
    **dict.fromkeys(("亿", "億", "억"), 10**8),
}
_UP_TO_TEN = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_TEENS = ["eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NUMERALS = {
    **{word: value for value, word in enumerate(_UP_TO_TEN + _TEENS, 1)},
    **{word: 10 * value for value, word in enumerate(_TENS, 2)},
    **{word: value for value, word in enumerate("一二三四五六七八九", 1)},
    "两": 2,
    "兩": 2,
}
_ASIAN_PIECE = rf"(?:{ASIAN_SCALE}|[一二两兩三四五六七八九])"
_NUMBER = re.compile(
    rf"(?:{FIGURE} ?|{_ASIAN_PIECE}){{0,3}}{ASIAN_SCALE}(?: ?(?:{FIGURE}|{_ASIAN_PIECE})){{0,9}}"
    rf"|{FIGURE}{SCALE}?|{SPELLED}\b"
)
_PIECE = re.compile(rf"{FIGURE}|{_ASIAN_PIECE}|[^\W\d]+")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,' ])(?:\d{2,3}(?P=mark))*\d{3}(?:(?!(?P=mark))[.,](?P<cents>\d+))?")
_PLAIN = re.compile(r"\d+(?:[.,]\d+)?")


def numbers_in(lowered: str) -> list[Decimal | None]:
    """Return the value of each number in the text, or None for one that cannot be read."""
    return [_value(_PIECE.findall(number[0])) for number in _NUMBER.finditer(lowered)]


def only_number_in(lowered: str) -> Decimal | None:
    """Return the value of the text's one number, or None if it has none or several."""
    numbers = numbers_in(lowered)
    return numbers[0] if len(numbers) == 1 else None


def _value(pieces: list[str]) -> Decimal | None:
    """Add up figures, numerals and scales. A scale multiplies the smaller parts before it: "two hundred thousand"."""
    parts: list[Decimal] = []
    for piece in pieces:
        if scale := _SCALES.get(piece):
            smaller = parts.pop() if parts else Decimal(1)
            while parts and parts[-1] < scale:
                smaller += parts.pop()
            parts.append(smaller * scale)
        elif (value := _figure(piece) if piece[0].isdigit() else _NUMERALS.get(piece)) is not None:
            parts.append(Decimal(value))
        elif piece not in ("a", "and"):
            return None
    return sum(parts, Decimal(0))


def _figure(written: str) -> Decimal | None:
    """Read a figure in any country's style. A mark before exactly three digits groups them, as it does in a price."""
    if grouped := _GROUPED.fullmatch(written):
        whole = written[: grouped.start("cents") - 1] if grouped["cents"] else written
        return Decimal(f"{whole.replace(grouped['mark'], '')}.{grouped['cents'] or ''}")
    return Decimal(written.replace(",", ".")) if _PLAIN.fullmatch(written) else None
