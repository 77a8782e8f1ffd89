"""Keeping the lines that matching and search read in step with the cards."""

from django.db.models import F
from django.utils import timezone

from network import nudges
from network.models import Card, CardLine, IndexClock

Role = CardLine.Role


def tick() -> int:
    """The next index version. Its lock is held until the transaction ends, and comes after any agent's."""
    IndexClock.objects.get_or_create(pk=1)
    IndexClock.objects.update(version=F("version") + 1)
    return IndexClock.objects.get().version


def store(card: Card) -> None:
    """Saves a card with its lines. They are searchable by their words at once; a worker adds vectors and matches."""
    card.index_version, card.match_due_at = tick(), timezone.now()
    card.save()
    wanted = _lines(card) if card.is_published else []
    present = {(line.role, line.text): line.pk for line in card.lines.only("card", "role", "text")}
    CardLine.objects.filter(pk__in=[pk for key, pk in present.items() if key not in wanted]).delete()
    CardLine.objects.bulk_create(
        CardLine(card=card, role=role, text=text) for role, text in wanted if (role, text) not in present
    )
    nudges.run_task("match_card", card.pk)


def _lines(card: Card) -> list[tuple[str, str]]:
    by_role = {
        Role.HEADLINE: [card.inert["headline"]],
        Role.OFFER: card.inert["offers"],
        Role.NEED: card.inert["needs"],
        Role.TOPIC: card.inert["topics"],
    }
    return list(dict.fromkeys((role.value, text) for role, lines in by_role.items() for text in lines if text.strip()))
