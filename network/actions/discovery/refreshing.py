"""Embedding and matching everything again, in the background, after the model or the scores have changed.

Texts are embedded first, while the old matches stay on show. Owners' marks are on the matches, which are updated in
place, so no mark is lost.
"""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from network.actions.discovery import embedding_download, indexing, matching
from network.actions.learning import memories
from network.actions.maintenance import isolation
from network.db.transactions import write
from network.matching import trades
from network.matching.words import words
from network.models import Card, CardLine, Dismissal, ExternalPost, ExternalPostLine, Memory, ModelStatus
from network.queries import embeddings, index

logger = logging.getLogger(__name__)
State = ModelStatus.State

TEXTS_PER_BATCH = 100
TEXTS_PER_MATCHING = 50  # matching a card or post takes about as long as embedding this many


def refresh(deadline: float) -> None:
    """Work until nothing is out of date, or until the `time.monotonic` deadline."""
    if not embeddings.is_wanted():
        _match_again(deadline, by_meaning=False)
    elif embeddings.embedder():
        _report_progress()
        while time.monotonic() < deadline and _embed_batch():
            index.current()
        _match_again(deadline, by_meaning=True)
        _report_progress()


def _embed_batch() -> int:
    card_lines, post_lines, dismissals, notes = map(_not_embedded, _texts())
    return (
        indexing.embed(card_lines, TEXTS_PER_BATCH)
        or indexing.embed(post_lines, TEXTS_PER_BATCH)
        or _embed_dismissals(dismissals)
        or memories.save_missing_vectors(notes)
    )


def _embed_dismissals(due: QuerySet[Dismissal]) -> int:
    """Give each dismissal its line's new vector or, if the line has gone, that of the words which were kept of it."""
    rows, model = due.select_related("match__their_line", "match__post_line"), embeddings.embedder()
    if not (model and (found := list(rows[:TEXTS_PER_BATCH]))):
        return 0
    for dismissal in found:
        line = dismissal.match.fitting_line
        if line and line.embedded_with == embeddings.version() and set(words(line.text)) == set(words(dismissal.text)):
            dismissal.vector = line.vector
        else:
            dismissal.vector = embeddings.to_bytes(trades.embed(model, [dismissal.text])[0])
        dismissal.embedded_with = embeddings.version()
    with write():
        Dismissal.objects.bulk_update(found, ["vector", "embedded_with"])
    return len(found)


def _match_again(deadline: float, *, by_meaning: bool) -> None:
    jobs = {f"{matching.CARD_JOB} again": matching.match_card, f"{matching.POST_JOB} again": matching.match_post}
    for documents, (job, match) in zip(_documents(), jobs.items(), strict=True):
        stale = _not_matched(documents, by_meaning=by_meaning)
        while isolation.for_each(job, stale.only("pk"), _marking_due(stale, match), deadline=deadline):
            pass


def _marking_due(stale: QuerySet[Any], match: Callable[[int], None]) -> Callable[[Card | ExternalPost], None]:
    """Return what matches one document. Each is marked only in its turn, so that new ones never wait behind them."""

    def match_again(document: Card | ExternalPost) -> None:
        with write():
            indexing.lock_index()
            stale.filter(pk=document.pk).update(match_due_at=timezone.now())
        match(document.pk)

    return match_again


def _report_progress() -> None:
    left = sum(_not_embedded(rows).count() for rows in _texts())
    left += TEXTS_PER_MATCHING * sum(_not_matched(rows, by_meaning=True).count() for rows in _documents())
    shown = embeddings.status()
    if left:
        whole = sum(rows.count() for rows in _texts()) + TEXTS_PER_MATCHING * sum(rows.count() for rows in _documents())
        percent = max(0, 100 * (whole - left) // max(whole, 1))
        if shown is None or (shown.state, shown.percent) != (State.REFRESHING, percent):
            logger.info("Reading cards, posts and memories with the matching model: %d%% done.", percent)
            embedding_download.report(State.REFRESHING, percent)
    elif shown and shown.state == State.REFRESHING:
        logger.info("Every card, post and memory has been read with the matching model.")
        embedding_download.report(State.READY)


def _texts() -> list[QuerySet[Any]]:
    """Return the rows that have vectors, but for the lines that are about to be embedded because they are new."""
    return [
        CardLine.objects.filter(card__match_due_at=None),
        ExternalPostLine.objects.filter(post__match_due_at=None),
        Dismissal.objects.exclude(text=""),
        Memory.objects.all(),
    ]


def _documents() -> list[QuerySet[Any]]:
    return [Card.objects.filter(visibility=Card.Visibility.PUBLISHED), ExternalPost.objects.filter(retired_at=None)]


def _not_embedded(rows: QuerySet[Any]) -> QuerySet[Any]:
    return rows.filter(embeddings.other_than("embedded_with", embeddings.version()))


def _not_matched(rows: QuerySet[Any], *, by_meaning: bool) -> QuerySet[Any]:
    current = embeddings.scoring_version(by_meaning=by_meaning)
    return rows.filter(embeddings.other_than("matched_with", current), match_due_at=None)
