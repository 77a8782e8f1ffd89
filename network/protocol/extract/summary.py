"""Summaries made of the writer's own sentences, with nothing reworded and every omission marked."""

from bisect import bisect_left

from ..screening.scripts import spaced_text
from ..screening.traced import Span
from .sentences import Sentence
from .speech import Act
from .words import has_negation, lower

GAP = "..."  # not "…", which NFKC turns into these three dots
NEGATION_CUT = f"{GAP} [cut before a negation]"

ACT_SCORE = {Act.ASK: 3, Act.OFFER: 3, Act.STATEMENT: 0}
FACT_SCORE = 3
NEGATION_SCORE = 2  # a "no" left out misleads more than anything else that is left out
OPENING_SCORE = 2
MOST_TRIED = 40  # sentences; more than can fit


def summarise(text: str, sentences: list[Sentence], acts: list[Act], facts: list[Span], limit: int) -> str:
    """Return the highest-scoring sentences that fit in `limit` characters, in their original order."""
    ranked = _by_score(sentences, acts, facts)
    if not ranked:
        return shorten(text, (0, len(text)), facts, limit)
    numbers = {sentence.start: number for number, sentence in enumerate(sentences)}
    chosen: set[int] = set()
    summary = ""
    for number in ranked[:MOST_TRIED]:
        if chosen and len(summary) + sentences[number].end - sentences[number].start - len(GAP) > limit:
            continue
        # An item makes no sense, or the opposite sense, without the line above its list.
        lead_in = sentences[number].lead_in
        wanted = chosen | {number, numbers[lead_in.start] if lead_in else number}
        if len(joined := _join(text, sentences, wanted)) <= limit:
            chosen, summary = wanted, joined
        elif not chosen:
            return _open_with(text, sentences[number], facts, limit)
    return summary


def shorten(text: str, span: Span, facts: list[Span], limit: int) -> str:
    """Return as much of the span as fits in `limit`, cut between two words and outside any amount or date."""
    start, end = span
    if end - start <= limit:
        return text[start:end]
    cut = _last_break(text, start, start + limit - len(GAP) - 1, facts)
    if not has_negation(lower(spaced_text(text[cut:end]))):
        return f"{text[start:cut]} {GAP}"
    cut = _last_break(text, start, start + limit - len(NEGATION_CUT) - 1, facts)
    return f"{text[start:cut]} {NEGATION_CUT}"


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


def _join(text: str, sentences: list[Sentence], chosen: set[int]) -> str:
    """Join the chosen sentences. Neighbours keep the text between them, so that joining cannot make a link or a key."""
    pieces: list[str] = []
    previous = -1
    for number in sorted(chosen):
        sentence = sentences[number]
        if number > previous + 1:
            pieces.append(f" {GAP} ")
        elif pieces:
            pieces.append(text[sentences[previous].end : sentence.start])
        pieces.append(text[sentence.start : sentence.end])
        previous = number
    if previous < len(sentences) - 1:
        pieces.append(f" {GAP}")
    return "".join(pieces).lstrip()


def _open_with(text: str, sentence: Sentence, facts: list[Span], limit: int) -> str:
    """Return a shortened text that starts at a sentence too long to be shown whole."""
    start = (sentence.lead_in or sentence).start
    opening = f"{GAP} " if start else ""
    return opening + shorten(text, (start, len(text)), facts, limit - len(opening))


def _last_break(text: str, start: int, latest: int, facts: list[Span]) -> int:
    cut = max(text.rfind(" ", start, latest + 1), text.rfind("\n", start, latest + 1))
    if cut <= start:
        cut = latest
    return next((max(start, first) for first, last in facts if first < cut < last), cut)
