"""Erasing files. A file is first marked, in the transaction that erases its message. A worker then deletes it."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet

from network import events, file_store
from network.actions.maintenance import isolation
from network.actors import OwnerActor
from network.db.transactions import lock, scrub_after_commit, write
from network.models import Action, File, Report
from network.policy import CannotDecide
from network.protocol.errors import StoreUnavailable
from network.queries import clock, files

UNSENT_LIFETIME = timedelta(days=1)


def erase(rows: QuerySet[File]) -> None:
    """Take files out of everyone's reach and out of their owners' quotas. Call this inside a transaction."""
    rows.exclude(state=File.State.ERASED).update(state=File.State.ERASED, screened_text="", details=[])


def erase_unsent(uploads: list[File]) -> None:
    """Delete uploads that have no message. If the store is down, the sweep finishes the job."""
    if not uploads:
        return
    with write():
        rows = File.objects.filter(pk__in=[file.pk for file in uploads])
        erase(rows.filter(message=None))
        sent = set(rows.exclude(message=None).values_list("pk", flat=True))
    with suppress(StoreUnavailable):
        for file in uploads:
            if file.pk not in sent:
                _delete(file)


def erase_as_owner(owner: OwnerActor, file_id: str) -> None:
    """Erase a file to make room in its owner's quota. Its message says so from then on, to both sides."""
    file = files.in_quota(owner, file_id)
    with write():
        lock(file.agent)
        file = files.in_quota(owner, file_id)
        if not files.may_be_erased(file):
            raise CannotDecide(f"The other side has {files.KEPT_FOR_RECIPIENT.days} days to download a file.")
        if message := file.message:
            message.files = [
                each | {"erased": True} if each["id"] == file.public_id else each for each in message.files
            ]
            message.save(update_fields=["files"])
        erase(File.objects.filter(pk=file.pk))
        events.record(file.agent, Action.FILE_ERASED, by=owner, about=file.public_id)


def sweep() -> None:
    """Erase the uploads that were never sent, and delete the erased files that no report has as evidence."""
    expired = File.objects.filter(message=None, created_at__lt=clock.trusted_now() - UNSENT_LIFETIME)
    isolation.for_each("Expiring an upload", expired.exclude(state=File.State.ERASED).order_by("pk"), _expire)
    is_evidence = Exists(Report.objects.filter(files=OuterRef("pk"), evidence__isnull=False))
    isolation.for_each(
        "Deleting a file", File.objects.filter(~is_evidence, state=File.State.ERASED).order_by("pk"), _delete
    )


def _expire(file: File) -> None:
    with write():
        lock(file.agent)  # so that no send attaches it meanwhile
        erase(File.objects.filter(pk=file.pk, message=None))


def _delete(file: File) -> None:
    file_store.delete(file.public_id)
    with write():
        file.delete()
        scrub_after_commit()
