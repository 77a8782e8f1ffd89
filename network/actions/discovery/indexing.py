"""The search index: keeping its lines of text in step with cards and posts."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from network.actions.maintenance import isolation
from network.db.transactions import write
from network.models import Card, CardLine, ExternalPost, ExternalPostLine, IndexClock
from network.queries import index
from network.realtime import notify

Role = CardLine.Role


def lock_index() -> int:
    """Lock the index until the transaction ends, and return its next version. Lock any agent before this."""
    IndexClock.objects.get_or_create(pk=1)
    IndexClock.objects.update(version=F("version") + 1)
    return IndexClock.objects.get().version


def store(card: Card) -> None:
    """Save a card with its lines. They are searchable by their words at once; a worker adds vectors and matches."""
    card.index_version, card.match_due_at = lock_index(), timezone.now()
    wanted = _lines(card) if card.is_published else []
    present = {(line.role, line.text): line.pk for line in card.lines.only("card", "role", "text")}
    if set(wanted) != set(present):
        card.pattern = None
    card.save()
    CardLine.objects.filter(pk__in=[pk for key, pk in present.items() if key not in wanted]).delete()
    CardLine.objects.bulk_create(
        CardLine(card=card, role=role, text=text) for role, text in wanted if (role, text) not in present
    )
    notify.run_task("match_card", card.pk)


def store_post(post: ExternalPost, wanted: Sequence[str]) -> None:
    post.index_version, post.match_due_at = lock_index(), timezone.now() if wanted else None
    post.save()
    post.lines.exclude(text__in=wanted).delete()
    present = set(post.lines.values_list("text", flat=True))
    added = [ExternalPostLine(post=post, text=text) for text in wanted if text not in present]
    ExternalPostLine.objects.bulk_create(added)


def embed(lines: Sequence[CardLine] | Sequence[ExternalPostLine]) -> None:
    if not lines or (model := index.embedder()) is None:
        return
    for line, vector in zip(lines, model.embed([line.text for line in lines]), strict=True):
        line.vector, line.embedded_with = vector.tobytes(), settings.EMBEDDING_MODEL
    documents = {(Card, line.card_id) if isinstance(line, CardLine) else (ExternalPost, line.post_id) for line in lines}
    with write():
        for kind, document in documents:
            version = lock_index()
            kind.objects.filter(pk=document).update(index_version=version)
        type(lines[0]).objects.bulk_update(lines, ["vector", "embedded_with"])  # type: ignore[arg-type]


def repair_damaged_lines() -> None:
    """Queue the lines whose vectors this process's index could not use to be embedded again, and report each."""
    for kind, line_id in index.take_damaged_lines():
        documents, name = (Card, "card") if kind is CardLine else (ExternalPost, "post")
        with write():
            version = lock_index()
            kind.objects.filter(pk=line_id).update(vector=b"", embedded_with="")
            documents.objects.filter(lines=line_id).update(index_version=version, match_due_at=timezone.now())
        isolation.record_repair(f"Reading a {name}'s line", line_id, "Damaged vector")


def _lines(card: Card) -> list[tuple[str, str]]:
    by_role = {
        Role.HEADLINE: [card.inert["headline"]],
        Role.OFFER: card.inert["offers"],
        Role.NEED: card.inert["needs"],
        Role.TOPIC: card.inert["topics"],
    }
    return list(dict.fromkeys((role.value, text) for role, lines in by_role.items() for text in lines if text.strip()))
