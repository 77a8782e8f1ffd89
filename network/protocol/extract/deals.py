"""Detecting a price or a commitment in a message. The rules guess, and lean towards yes."""

from ..screening.inert import stages
from ..screening.traced import Span
from .commitments import commitment_spans
from .prices import price_spans
from .words import spans_in, without_overlaps


def names_price(inert: str) -> bool:
    return bool(spans_in(inert, price_spans))


def reads_as_commitment(inert: str) -> bool:
    return bool(spans_in(inert, commitment_spans))


def deal_spans(text: str) -> list[Span]:
    """Return where `text`, inert or as written, names a price or commits, in order and without overlaps."""
    inert = stages(text)[-1]
    spans = spans_in(inert.text, price_spans) + spans_in(inert.text, commitment_spans)
    return without_overlaps([inert.origin(*span) for span in spans])
