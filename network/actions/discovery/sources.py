"""An operator adds and removes sources of posts, and a worker polls them. Nothing is ever written to a source."""

import logging
import threading
from datetime import timedelta

from django.db import InterfaceError, OperationalError
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from network import policy
from network.actions.discovery import external_posts
from network.actors import Operator
from network.db.transactions import write
from network.models import Match, Source
from network.protocol.errors import InvalidInput
from network.queries import external_posts as post_queries
from network.realtime import notify
from network.sources import KINDS, Item, Kind, ReadRequest, SourceError

logger = logging.getLogger(__name__)

MAX_SOURCES = 100
MAX_TOKEN_LENGTH = 500
LEASE = timedelta(minutes=10)
LONGEST_BACKOFF, LONGEST_RETRY_AFTER = timedelta(hours=6), timedelta(days=1)
RECHECKED_PER_POLL = 20
RECHECK_AFTER = timedelta(hours=6)

_readers = threading.Semaphore(2)  # slow sources leave the worker's other threads free, and one holds up no other


def add(operator: Operator, kind: str, url: str = "", token: str = "") -> Source:
    """Add a source. Adding it again turns it on, and replaces its token if one is given."""
    policy.require_administrator(operator)
    kind, token = kind.strip().lower(), token.strip()
    if kind not in KINDS:
        raise InvalidInput("kind", f"it should be one of {', '.join(KINDS)}")
    if not (token.isascii() and token.isprintable()) or " " in token or len(token) > MAX_TOKEN_LENGTH:
        raise InvalidInput("token", f"it should be up to {MAX_TOKEN_LENGTH} plain characters, with no spaces")
    try:
        url = KINDS[kind].clean(url.strip() or KINDS[kind].default_url)
    except SourceError as problem:
        raise InvalidInput("url", str(problem).rstrip(".")) from None
    changes = {"is_on": True, "due_at": timezone.now()} | ({"token": token} if token else {})
    with write():
        if Source.objects.exclude(kind=kind, url=url).count() >= MAX_SOURCES:
            raise InvalidInput("url", f"a server can have {MAX_SOURCES} sources")
        source, _ = Source.objects.update_or_create(kind=kind, url=url, defaults=changes)
    return source


def switch(operator: Operator, source_id: str, *, on: bool) -> None:
    """Turn a source on or off. Turning it on also has it polled now."""
    policy.require_administrator(operator)
    with write():
        Source.objects.filter(public_id=source_id).update(is_on=on, due_at=timezone.now())
        notify.run_task("poll_sources")


def remove(operator: Operator, source_id: str) -> None:
    switch(operator, source_id, on=False)
    for source in Source.objects.filter(public_id=source_id):
        external_posts.forget(source.sightings.all())
        with write():
            external_posts.forget(source.sightings.all())  # what a running poll has stored meanwhile
            source.delete()


def dispatch_due() -> None:
    now = timezone.now()
    due = Source.objects.filter(is_on=True, due_at__lte=now, busy_until__lte=now, barred_until__lte=now)
    for source_id in due.order_by("due_at").values_list("pk", flat=True):
        notify.run_task("poll_source", source_id)


def poll_if_due(source_id: int) -> None:
    if _readers.acquire(blocking=False):
        try:
            was_read = poll(source_id, only_if_due=True) is not None
        finally:
            _readers.release()
        if was_read:
            dispatch_due()  # for those that found no free reader


def poll(source_id: int, *, only_if_due: bool = False) -> int | None:
    """Read a source and return how many posts were new, or None if it may not be read now. Failures are recorded."""
    now, row = timezone.now(), Source.objects.filter(pk=source_id, is_on=True)
    free = row.filter(busy_until__lte=now, barred_until__lte=now, **({"due_at__lte": now} if only_if_due else {}))
    with write():
        if not free.update(busy_until=now + LEASE):
            return None
        source = row.get()
    kind = KINDS[source.kind]
    new: list[bool] = []
    try:
        if _read(source, kind, new):
            _recheck(source, kind, RECHECK_AFTER if only_if_due else timedelta())
    except Exception as error:
        _note_failure(source, kind, error)
    else:
        _update(source, failures=0, succeeded_at=timezone.now(), due_at=now + timedelta(minutes=kind.minutes))
    finally:
        _update(source, busy_until=now)
    notify.run_task("sweep")
    notify.wake(notify.STAFF_GROUP)
    return sum(new)


def _read(source: Source, kind: Kind, new: list[bool]) -> bool:
    """Store a source's new items, and return True if more requests may be made to it now."""
    for batch in kind.read(_read_request(source)):
        new.extend(_take_in(source, item) for item in batch.items)
        external_posts.forget(source.sightings.filter(key__in=batch.gone))
        _update(source, cursor=batch.cursor)  # last, so that a crash repeats a page and skips none
        if batch.wait:
            _wait_as_asked(source, batch.wait)
        if batch.wait or not Source.objects.filter(pk=source.pk, is_on=True).exists():
            return False
    return True


def _take_in(source: Source, item: Item) -> bool:
    """Store an item, or skip it if that fails, since the source would otherwise never get past that page."""
    try:
        return external_posts.take_in(source, item)
    except (OperationalError, InterfaceError):  # the database is away, and the page will be read again
        raise
    except Exception:
        logger.exception("A post from the %s source %s was skipped.", source.kind, source.public_id)
        return False


def _recheck(source: Source, kind: Kind, after: timedelta) -> None:
    """Ask the source which of some stored posts are gone. Posts that someone is being shown come first."""
    standing = source.sightings.filter(post__retired_at=None, checked_at__lte=timezone.now() - after)
    rows = standing.alias(shown=Exists(Match.objects.filter(post=OuterRef("post")))).order_by("-shown", "checked_at")
    if keys := list(rows.values_list("key", flat=True)[:RECHECKED_PER_POLL]):
        external_posts.forget(source.sightings.filter(key__in=kind.gone(_read_request(source), keys)))
        with write():
            source.sightings.filter(key__in=keys).update(checked_at=timezone.now())


def _read_request(source: Source) -> ReadRequest:
    if source.is_undecryptable:
        raise SourceError(
            "Its address cannot be decrypted, since the server's secret key has changed. Remove it and add it again."
        )
    return ReadRequest(source.url, source.token, source.cursor, post_queries.oldest())


def _note_failure(source: Source, kind: Kind, error: Exception) -> None:
    is_expected = isinstance(error, SourceError)
    cause = str(error) if is_expected else "Reading it failed unexpectedly. The server's log has the details."
    logger.warning("The %s source %s failed. %s", source.kind, source.public_id, cause, exc_info=not is_expected)
    backoff = min(timedelta(minutes=kind.minutes) * 2 ** min(source.failures, 10), LONGEST_BACKOFF)
    now = timezone.now()
    _update(source, failures=F("failures") + 1, failed_at=now, error=cause, due_at=now + backoff)
    if isinstance(error, SourceError) and error.retry_after:
        _wait_as_asked(source, error.retry_after)


def _wait_as_asked(source: Source, seconds: int) -> None:
    _update(source, barred_until=timezone.now() + timedelta(seconds=min(seconds, LONGEST_RETRY_AFTER.total_seconds())))


def _update(source: Source, **changes: object) -> None:
    with write():
        Source.objects.filter(pk=source.pk).update(**changes)
