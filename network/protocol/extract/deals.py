"""Detecting a price or a commitment in a message. Both are guesses."""

from ..screening.characters import folded
from ..screening.classifier import judged_forms
from ..screening.commitments import commitments_in
from ..screening.stages import stages
from ..screening.traced import Span
from .prices import price_spans
from .words import spans_in, without_overlaps


def names_price(inert: str) -> bool:
    return bool(spans_in(folded(inert), price_spans))


def reads_as_commitment(text: str) -> bool:
    return bool(commitment_spans(text))


def commitment_spans(text: str) -> list[Span]:
    """Return the sentences of `text` that commit, as the other agent reads them or as its owner does."""
    return without_overlaps(commitments_in(judged_forms(stages(text))))


def deal_spans(text: str) -> list[Span]:
    """Return where `text`, inert or as written, names a price or commits, in order and without overlaps."""
    views = stages(text).readings()
    prices = [view.origin(*span) for view in views for span in spans_in(view.text, price_spans)]
    return without_overlaps(prices + commitment_spans(text))
