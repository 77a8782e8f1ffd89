"""Whether a message names a price or commits its writer. A guess, which leans towards yes."""

from ..screening.inert import stages
from ..screening.traced import Span
from .commitments import commitment_spans
from .prices import price_spans
from .words import lower, without_overlaps


def names_price(inert: str) -> bool:
    return bool(price_spans(lower(inert)))


def reads_as_commitment(inert: str) -> bool:
    return bool(commitment_spans(lower(inert)))


def deal_spans(text: str) -> list[Span]:
    """Where `text`, inert or as written, names a price or commits: in order and without overlaps."""
    inert = stages(text)[-1]
    lowered = lower(inert.text)
    return without_overlaps([inert.origin(*span) for span in price_spans(lowered) + commitment_spans(lowered)])
