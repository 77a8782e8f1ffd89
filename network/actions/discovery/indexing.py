"""The search index: keeping its lines of text in step with cards and posts."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from network.actions.maintenance import isolation
from network.db.transactions import write
from network.matching import trades
from network.matching.lines import Part
from network.models import Card, CardLine, ExternalPost, ExternalPostLine, IndexClock
from network.queries import embeddings, index, lines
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


def store_post(post: ExternalPost, wanted: Mapping[str, Part]) -> None:
    post.index_version, post.match_due_at = lock_index(), timezone.now() if wanted else None
    post.save()
    present = {(line.text, line.part): line.pk for line in post.lines.only("post", "text", "part")}
    post.lines.filter(pk__in=[pk for key, pk in present.items() if key not in wanted.items()]).delete()
    ExternalPostLine.objects.bulk_create(
        ExternalPostLine(post=post, text=text, part=part)
        for text, part in wanted.items()
        if (text, part) not in present
    )


def embed(rows: QuerySet[Any], most: int | None = None) -> int:
    """Embed those of some cards' or posts' lines that this release's model has not, and return how many that was."""
    if (model := embeddings.embedder()) is None:
        return 0
    due = rows.filter(embeddings.other_than("embedded_with", embeddings.version()))
    if not (found := list(due.defer("vector")[:most])):
        return 0
    is_of_cards = rows.model is CardLine
    vectors = trades.embed(model, [line.text for line in found], [] if is_of_cards else [line.part for line in found])
    for line, vector in zip(found, vectors, strict=True):
        line.vector, line.embedded_with = embeddings.to_bytes(vector), embeddings.version()
    with write():
        for document in {line.card_id if is_of_cards else line.post_id for line in found}:
            version = lock_index()
            (Card if is_of_cards else ExternalPost).objects.filter(pk=document).update(index_version=version)
        rows.model.objects.bulk_update(found, ["vector", "embedded_with"], batch_size=200)
    return len(found)


def tend() -> None:
    """Bring the index up to date, and queue each line whose vector was found damaged to be embedded again."""
    index.current().optimise()
    for table, line_id in lines.take_damaged():
        documents, name = (Card, "card") if table is CardLine else (ExternalPost, "post")
        with write():
            version = lock_index()
            table.objects.filter(pk=line_id).update(vector=b"", embedded_with="")
            documents.objects.filter(lines=line_id).update(index_version=version, match_due_at=timezone.now())
        isolation.record_repair(f"Reading a {name}'s line", line_id, "Damaged vector")


def _lines(card: Card) -> list[tuple[str, str]]:
    by_role = {
        Role.HEADLINE: [card.inert["headline"]],
        Role.OFFER: card.inert["offers"],
        Role.NEED: card.inert["needs"],
        Role.TOPIC: card.inert["topics"],
    }
    return list(dict.fromkeys((role.value, text) for role, texts in by_role.items() for text in texts if text.strip()))
