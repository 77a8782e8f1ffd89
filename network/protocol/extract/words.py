"""What the patterns of this package share. They all run on `lower(text)`."""

import re

Span = tuple[int, int]

NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|unable|neither|nor|nothing|none|unless|except|dont|cant|wont"
    r"|nicht|keine?n?|pas|jamais|nunca|non|niet|geen|não)\b|n't\b"
)
WE = r"(?:i|we)"
WE_ARE = r"(?:i'?m|i am|we're|we are)"
WE_WILL = rf"(?:{WE}'ll|{WE} will|{WE} shall|{WE_ARE} going to)"
WE_WOULD = rf"(?:{WE}'d|{WE} would)"
ADVERB = r"(?:(?:also|just|still|really|now|then|hereby|\w{3,10}ly) )?"


def lower(text: str) -> str:
    """Lower case with plain apostrophes, character for character, so that a span in it is a span in `text`."""
    return text.lower() if text.isascii() else text.replace("İ", "I").replace("’", "'").lower()


def without_overlaps(spans: list[Span]) -> list[Span]:
    """The spans in order, with those that overlap joined."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
