"""Decides what to keep of a model's answer, since the text that it read may have talked it into anything."""

import re
from dataclasses import dataclass, replace

from network.extractor.client import Answer
from network.protocol.extract import Extract, make_extract, names_price, reads_as_commitment
from network.protocol.extract.assembly import INTENT_OF_KIND, ITEM_LENGTH, SUMMARY_LENGTH
from network.protocol.extract.conditions import sets_a_condition
from network.protocol.extract.reading import read
from network.protocol.extract.summary import SHORTENED
from network.protocol.screening import folded, make_inert, screen
from network.protocol.screening.risk import RISK_THRESHOLD
from network.protocol.screening.scripts import in_ascii

RISKS = {"none": 0, "possible": 0.4, "clear": 0.9}
OWN_WORDS_AT_LEAST = 0.5

_NUMBER = re.compile(r"\d(?:[\d.,:/-]*\d)?")
_STEM = re.compile(r"\b[^\W\d_]{4,5}")


@dataclass(frozen=True)
class Vetted:
    extract: Extract
    risk: float


def vet(answer: Answer, inert_text: str, kind: str) -> Vetted:
    """Merge the answer into the rules' extract. Its wording is used whole or not at all; the facts stay the rules'."""
    by_rules = make_extract(inert_text, kind)
    extract = replace(by_rules, requests_sensitive=by_rules.requests_sensitive or answer.requests_sensitive)
    summary = make_inert(answer.summary, SUMMARY_LENGTH).strip()
    complete = summary == inert_text.strip()
    if summary and not complete:
        summary = make_inert(summary.removesuffix(SHORTENED), SUMMARY_LENGTH - len(SHORTENED) - 1).strip()
    asks, offers = (_items(items) for items in (answer.asks, answer.offers))
    keeps_conditions = not _may_lose_a_condition(inert_text, offers)
    if summary and keeps_conditions and _adds_nothing([summary, *asks, *offers], inert_text):
        intent = INTENT_OF_KIND.get(kind) or answer.intent
        intent = by_rules.intent if intent == "proposal" else intent  # only a price or the sender makes a proposal
        summary = summary if complete else f"{summary} {SHORTENED}"
        extract = replace(extract, summary=summary, asks=asks, offers=offers, intent=intent, complete=complete)
    return Vetted(extract, RISKS[answer.manipulation])


def _items(items: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (make_inert(item, ITEM_LENGTH).strip() for item in items))))


def _may_lose_a_condition(original: str, offers: list[str]) -> bool:
    """Return True if the text has an offer and a condition. Nothing can show that a rewording kept the two together."""
    reading = read(original, bare_prices=True)
    has_offer = bool(offers or reading.conditions.offers)
    return reading.conditions.has_ties or (has_offer and any(map(sets_a_condition, reading.sentences)))


def _adds_nothing(pieces: list[str], original: str) -> bool:
    """Return True if the pieces add no secret, detail, order, figure or commitment: only the original was screened."""
    said = "\n".join(pieces)
    screening, lowered = screen(said), folded(original).casefold()
    if screening.secrets or screening.risk.score >= RISK_THRESHOLD:
        return False
    quoted = [*(detail.value for detail in screening.details), *make_extract(said, "message").facts]
    stems = _STEM.findall(folded(said).casefold())
    return (
        all(folded(piece).casefold() in lowered for piece in quoted)
        # Folding alone would let 106 pass for 10⁶.
        and all(set(_NUMBER.findall(form(said))) <= set(_NUMBER.findall(form(original))) for form in (folded, in_ascii))
        and all(is_so(original) or not is_so(said) for is_so in (names_price, reads_as_commitment))
        and sum(stem in lowered for stem in stems) >= OWN_WORDS_AT_LEAST * len(stems)
        and (bool(stems) or folded(said).casefold() in lowered)
    )
