"""Building an extract from the sentences, amounts and dates of an inert text."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal

from ..screening.inert import make_inert
from ..screening.traced import Span
from .amounts import amount_spans
from .dates import date_spans
from .sensitive import requests_sensitive
from .sentences import Sentence, split_sentences
from .speech import Act, acts_of
from .summary import shorten, summarise
from .words import lower, spans_in, without_overlaps

Intent = Literal["intro", "proposal", "question", "closing", "other"]

SUMMARY_LENGTH = 280
ITEM_LENGTH = 200
MOST_ITEMS = 5
MOST_FACTS = 20
INTENT_OF_KIND: dict[str, Intent] = {"intro": "intro", "proposal": "proposal", "close": "closing"}


@dataclass(frozen=True)
class Extract:
    intent: Intent
    summary: str
    asks: list[str]
    offers: list[str]
    requests_sensitive: bool
    facts: list[str]


def make_extract(inert: str, kind: str) -> Extract:
    """Return the extract of a message of this `kind`. Nothing is reworded, and every string in it is inert."""
    text = inert.strip()
    lowered = lower(text)
    amounts = spans_in(text, amount_spans)
    facts = without_overlaps(amounts + spans_in(text, date_spans))
    sentences = split_sentences(text, lowered, facts)
    acts = acts_of(sentences)
    asks = [sentence for sentence, act in zip(sentences, acts, strict=True) if act is Act.ASK]
    offers = [sentence for sentence, act in zip(sentences, acts, strict=True) if act is Act.OFFER]
    summary = text if len(text) <= SUMMARY_LENGTH else summarise(text, sentences, acts, facts, SUMMARY_LENGTH)
    return Extract(
        intent=INTENT_OF_KIND.get(kind) or _intent_of_message(asks, priced_offer=bool(offers and amounts)),
        # A piece can be markup where the whole was not: "System: …" is a role label only at the start of a line.
        summary=summary if summary == inert else make_inert(summary, SUMMARY_LENGTH),
        asks=_items(text, asks, facts),
        offers=_items(text, offers, facts),
        requests_sensitive=any(map(requests_sensitive, sentences, acts)),
        facts=list(dict.fromkeys(text[start:end] for start, end in facts))[:MOST_FACTS],
    )


def _intent_of_message(asks: list[Sentence], *, priced_offer: bool) -> Intent:
    if priced_offer:
        return "proposal"
    return "question" if any("?" in ask.lowered for ask in asks) else "other"


def _items(text: str, sentences: list[Sentence], facts: list[Span]) -> list[str]:
    spans = {sentence.lowered: (sentence.start, sentence.end) for sentence in sentences}.values()
    items = (make_inert(shorten(text, span, facts, ITEM_LENGTH), ITEM_LENGTH) for span in spans)
    return list(islice(filter(None, items), MOST_ITEMS))
