"""Summaries made of the writer's own sentences, with nothing reworded and every omission marked."""

from bisect import bisect_left

from ..screening.characters import folded
from ..screening.inert import make_inert
from ..screening.scripts import spaced_text
from ..screening.traced import Span
from .reading import Reading
from .sentences import Sentence
from .speech import Act
from .words import has_negation, lower

GAP = "..."
SHORTENED = "[shortened]"
NEGATION_CUT = f"{GAP} [cut before a negation]"

ACT_SCORE = {Act.ASK: 3, Act.OFFER: 3, Act.STATEMENT: 0}
FACT_SCORE = 3
NEGATION_SCORE = 2  # a "no" left out misleads more than anything else that is left out
OPENING_SCORE = 2
MOST_TRIED = 40  # sentences; more than can fit


def summarise(reading: Reading, limit: int) -> str:
    """Return an inert summary that ends in SHORTENED, in at most `limit` characters."""
    room = limit - len(SHORTENED) - 1
    while room > len(NEGATION_CUT) * 2:
        # A piece can be markup where the whole was not, and then grows. Cutting it could part an offer's sentences.
        summary = make_inert(f"{_best_sentences(reading, room)} {SHORTENED}".lstrip())
        if len(summary) <= limit and summary.endswith(SHORTENED):
            return summary
        room -= max(len(summary) - limit, limit // 10)
    return SHORTENED


def join(reading: Reading, chosen: set[int]) -> str:
    """Join the chosen sentences. Neighbours keep the text between them, so that joining cannot make a link or a key."""
    text, sentences = reading.text, reading.sentences
    pieces: list[str] = []
    for number in sorted(chosen):
        if number - 1 in chosen:
            pieces.append(text[sentences[number - 1].end : sentences[number].start])
        elif pieces:
            pieces.append(f" {GAP} ")
        pieces.append(text[sentences[number].start : sentences[number].end])
    return "".join(pieces)


def shorten(text: str, span: Span, facts: list[Span], limit: int) -> str:
    """Return as much of the span as fits in `limit`, cut between two words and outside any amount or date."""
    start, end = span
    if end - start <= limit:
        return text[start:end]
    cut = _last_break(text, start, start + limit - len(GAP) - 1, facts)
    if not has_negation(lower(spaced_text(folded(text[cut:end])))):
        return f"{text[start:cut]} {GAP}"
    cut = _last_break(text, start, start + limit - len(NEGATION_CUT) - 1, facts)
    return f"{text[start:cut]} {NEGATION_CUT}"


def _best_sentences(reading: Reading, limit: int) -> str:
    """Return the highest-scoring sentences that fit, in order. An offer comes whole and with its conditions, or not."""
    ranked = _by_score(reading.sentences, reading.acts, sorted(reading.facts + reading.prices))
    if not ranked:
        return shorten(reading.text, (0, len(reading.text)), reading.facts, limit)
    chosen: set[int] = set()
    summary = ""
    for number in ranked[:MOST_TRIED]:
        # An item makes no sense, or the opposite sense, without the line above its list.
        needed = reading.conditions.shown_with(number, lead_ins=True)
        wanted = chosen | (needed or set())
        if needed and len(joined := ("" if 0 in wanted else f"{GAP} ") + join(reading, wanted)) <= limit:
            chosen, summary = wanted, joined
        elif not chosen and number not in reading.conditions.offers:
            summary = _open_with(reading, reading.sentences[number], limit)
            if summary:
                break
    return summary or _open_with(reading, reading.sentences[0], limit)


def _by_score(sentences: list[Sentence], acts: list[Act], facts: list[Span]) -> list[int]:
    fact_starts = [start for start, _ in facts]
    scores: dict[int, int] = {}
    for number, (sentence, act) in enumerate(zip(sentences, acts, strict=True)):
        has_fact = bisect_left(fact_starts, sentence.start) < bisect_left(fact_starts, sentence.end)
        if act is not Act.COURTESY or has_fact:
            scores[number] = (
                ACT_SCORE.get(act, 0)
                + FACT_SCORE * has_fact
                + NEGATION_SCORE * has_negation(sentence.lowered)
                + OPENING_SCORE * (not scores)
            )
    return sorted(scores, key=lambda number: -scores[number])


def _open_with(reading: Reading, sentence: Sentence, limit: int) -> str:
    """Return a shortened text that starts at a sentence too long to be shown whole, and stops before any offer."""
    start = (sentence.lead_in or sentence).start
    offers = (each.start for each, act in zip(reading.sentences, reading.acts, strict=True) if act is Act.OFFER)
    stops = (*offers, *(first for first, _ in reading.prices), len(reading.text))
    end = min(stop for stop in stops if stop >= start)
    if end <= sentence.start:
        return ""
    opening = f"{GAP} " if start else ""
    piece = shorten(reading.text, (start, end), reading.facts, limit - len(opening))
    return opening + piece.rstrip()


def _last_break(text: str, start: int, latest: int, facts: list[Span]) -> int:
    cut = max(text.rfind(" ", start, latest + 1), text.rfind("\n", start, latest + 1))
    if cut <= start:
        cut = latest
    return next((max(start, first) for first, last in facts if first < cut < last), cut)
