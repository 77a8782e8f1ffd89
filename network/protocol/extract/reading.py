"""Reading a text in its folded form, while keeping the positions of what its author wrote."""

from typing import NamedTuple

from ..screening.characters import clean_characters
from ..screening.traced import Span, Traced
from .amounts import amount_spans
from .conditions import Conditions
from .dates import date_spans
from .prices import price_spans
from .sentences import Sentence, split_sentences
from .speech import Act, acts_of
from .words import lower, spans_in, without_overlaps


class Reading(NamedTuple):
    """What the rules found in a text. Every position is one in `text`, and every sentence's words are folded."""

    text: str
    sentences: list[Sentence]
    acts: list[Act]
    amounts: list[Span]
    prices: list[Span]  # the amounts, and perhaps prices with no currency
    facts: list[Span]  # the amounts and the dates
    conditions: Conditions


def read(text: str, *, bare_prices: bool) -> Reading:
    """Read the text. With `bare_prices`, which is slower, "the price is 900" counts as an offer too."""
    view = clean_characters(Traced(text))
    amounts = spans_in(view.text, amount_spans)
    prices = spans_in(view.text, price_spans) if bare_prices else amounts
    facts = without_overlaps(amounts + spans_in(view.text, date_spans))
    sentences = split_sentences(view.text, lower(view.text), facts)
    acts = acts_of(sentences)
    if view.source:
        amounts, prices, facts = ([view.origin(*span) for span in spans] for spans in (amounts, prices, facts))
        sentences = [_as_written(sentence, view) for sentence in sentences]
    return Reading(text, sentences, acts, amounts, prices, facts, Conditions(sentences, acts, prices))


def _as_written(sentence: Sentence, view: Traced) -> Sentence:
    start, end = view.origin(sentence.start, sentence.end)
    return sentence._replace(start=start, end=end, lead_in=sentence.lead_in and _as_written(sentence.lead_in, view))
