"""What an alert says. It leaves the server, so it names only the person's own agent and the kind of item."""

from dataclasses import asdict, dataclass

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse

from network.models import Decision
from network.models.alerts import Alert
from network.queries.alerts import Tally

ITEMS_LISTED = 10


@dataclass(frozen=True)
class Item:
    agent: str
    kind: str
    url: str

    @property
    def sentence(self) -> str:
        return Decision.Kind(self.kind).label.format(self.agent)


@dataclass(frozen=True)
class Announcement:
    title: str
    text: str
    url: str
    items: tuple[Item, ...] = ()
    counts: dict[str, int] | None = None


def about_items(topic: str, waiting: QuerySet[Decision]) -> Announcement | None:
    """Return the alert or reminder for the items that still wait, or None if none does."""
    items = tuple(Item(row.agent.handle, row.kind, _link(row.get_absolute_url())) for row in waiting[:ITEMS_LISTED])
    if not items:
        return None
    count, is_reminder = max(len(items), waiting.count()), topic == Alert.Topic.REMINDER
    counts = {"items": count}
    if count == 1:
        (item,) = items
        if is_reminder:
            return Announcement("A held message expires within a day", f"{item.sentence}.", item.url, items, counts)
        return Announcement(item.sentence, "Open it in Chaperone to decide.", item.url, items, counts)
    title = f"{count} held messages expire within a day" if is_reminder else f"{count} items need you"
    text = f"{items[0].sentence}, and {_counted(count - 1, 'more item waits', 'more items wait')}."
    return Announcement(title, text, _link(reverse("home")), items, counts)


def digest(tally: Tally) -> Announcement | None:
    counts = asdict(tally)
    if not any(counts.values()):
        return None
    text = (
        f"{_counted(tally.waiting, 'item needs', 'items need')} you. "
        f"Your agents received {_counted(tally.messages_in, 'message', 'messages')}, sent {tally.messages_out} "
        f"and found {_counted(tally.new_matches, 'new match', 'new matches')}."
    )
    return Announcement("Your daily digest", text, _link(reverse("home")), counts=counts)


def test_alert() -> Announcement:
    return Announcement("This is a test alert", "Alerts from Chaperone reach you here.", _link(reverse("alerts")))


def email_body(announcement: Announcement) -> str:
    paragraphs = [f"{announcement.text}\n{announcement.url}"]
    if len(announcement.items) > 1:
        paragraphs += [f"{item.sentence}:\n{item.url}" for item in announcement.items]
    return "\n\n".join([*paragraphs, f"-- \nChange or turn off these alerts: {_link(reverse('alerts'))}\n"])


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def _link(path: str) -> str:
    return settings.PUBLIC_URL + path
