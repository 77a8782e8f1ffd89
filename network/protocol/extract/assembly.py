"""Building an extract from the sentences, amounts and dates of an inert text."""

from dataclasses import dataclass
from typing import Literal

from ..screening.inert import make_inert
from .courtesies import without_courtesies
from .reading import Reading, read
from .sensitive import requests_sensitive
from .speech import Act
from .summary import join, shorten, summarise

Intent = Literal["intro", "proposal", "question", "closing", "other"]

SUMMARY_LENGTH = 280
ITEM_LENGTH = 200
MOST_ITEMS = 5
MOST_FACTS = 20
MOST_ITEMS_TRIED = 40
INTENT_OF_KIND: dict[str, Intent] = {"intro": "intro", "proposal": "proposal", "close": "closing"}


@dataclass(frozen=True)
class Extract:
    intent: Intent
    summary: str
    asks: list[str]
    offers: list[str]
    requests_sensitive: bool
    facts: list[str]
    complete: bool  # the summary leaves out nothing but a greeting or a sign-off


def make_extract(inert: str, kind: str) -> Extract:
    """Return the extract of a message of this `kind`. Nothing is reworded, and every string in it is inert."""
    whole = _whole_summary(inert)
    reading = read(inert.strip(), bare_prices=whole is None)
    return Extract(
        intent=INTENT_OF_KIND.get(kind) or _intent_of_message(reading),
        summary=summarise(reading, SUMMARY_LENGTH) if whole is None else whole,
        asks=_items(reading, Act.ASK),
        offers=_items(reading, Act.OFFER),
        requests_sensitive=any(map(requests_sensitive, reading.sentences, reading.acts)),
        facts=list(dict.fromkeys(reading.text[start:end] for start, end in reading.facts))[:MOST_FACTS],
        complete=whole is not None,
    )


def _whole_summary(inert: str) -> str | None:
    """Return all that the text says, if it fits in a summary with or without its greeting and sign-off."""
    text = inert.strip()
    if len(text) > SUMMARY_LENGTH:
        text = without_courtesies(text)
    if len(text) > SUMMARY_LENGTH:
        return None
    # A piece can be markup where the whole was not: "System: …" is a role label only at the start of a line.
    return text if text == inert or make_inert(text) == text else None


def _intent_of_message(reading: Reading) -> Intent:
    if reading.amounts and Act.OFFER in reading.acts:
        return "proposal"
    asks = (sentence for sentence, act in zip(reading.sentences, reading.acts, strict=True) if act is Act.ASK)
    return "question" if any("?" in ask.lowered for ask in asks) else "other"


def _items(reading: Reading, act: Act) -> list[str]:
    numbers = {reading.sentences[number].lowered: number for number, each in enumerate(reading.acts) if each is act}
    items: list[str] = []
    for number in list(numbers.values())[:MOST_ITEMS_TRIED]:
        if len(items) < MOST_ITEMS and (item := _item(reading, number)) and item not in items:
            items.append(item)
    return items


def _item(reading: Reading, number: int) -> str:
    """Return a sentence as an ask or an offer. An offer is never cut: it is "" unless it fits with its conditions."""
    if number not in reading.conditions.offers:
        sentence = reading.sentences[number]
        short = shorten(reading.text, (sentence.start, sentence.end), reading.facts, ITEM_LENGTH)
        return make_inert(short, ITEM_LENGTH)
    needed = reading.conditions.shown_with(number, lead_ins=False)
    if not needed or len(joined := join(reading, needed)) > ITEM_LENGTH:
        return ""
    return offer if len(offer := make_inert(joined)) <= ITEM_LENGTH else ""
