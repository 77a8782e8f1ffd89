"""Noticing crowds: many agents that came from one address, or wrote nearly the same text or card.

Each address, text or card is filed under a `Pattern`. Once enough agents share one, they become a `Crowd`, which is one
case for the moderators. All of this is written under the lock of the network's rules.
"""

import time
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from network.actions.maintenance import isolation
from network.db.transactions import write
from network.digests import digest
from network.matching import near_duplicates
from network.models import Agent, Card, Crowd, Message, Pattern, PatternHash, PatternUse
from network.queries import crowds, network_rules
from network.queries.clock import trusted_now
from network.realtime import notify

Kind = Pattern.Kind

AGENTS_IN_A_CROWD: dict[str, int] = {Kind.ADDRESS: 20, Kind.TEXT: 5, Kind.CARD: 5}
WINDOW = timedelta(days=1)  # within which that many must have come
LIFETIME = timedelta(days=7)
SHARE_OF_WORDS: dict[str, float] = {Kind.ADDRESS: 1, Kind.TEXT: 0.7, Kind.CARD: 0.8}
FEWEST_WORDS = 4  # strangers write the same shorter text by chance
CANDIDATES = 50
SECONDS_PER_SWEEP = 5


def note_address(agent: Agent, address: str) -> None:
    """File a new agent under the address that it came from. The caller holds the lock of the network's rules."""
    _record(_pattern_for(Kind.ADDRESS, _sketch({address})), agent.pk)


def note_card(card_id: int) -> None:
    """File a published card under the pattern of its text, unless that is done."""
    due = Card.objects.filter(pk=card_id, pattern=None, visibility=Card.Visibility.PUBLISHED)
    if not due.exists():
        return
    with write():
        network_rules.locked()
        if card := due.select_for_update(no_key=True).first():
            sketch = _sketch(_words_on(card))
            is_comparable = len(sketch) >= FEWEST_WORDS
            pattern = (
                _pattern_for(Kind.CARD, sketch) if is_comparable else Pattern.objects.create(kind=Kind.CARD, sketch=[])
            )
            due.update(pattern=pattern)
            _record(pattern, card_id)


def look_at_new_texts() -> None:
    """File the messages that nobody asked for, the forum's new posts, and any card that has no pattern yet."""
    deadline = time.monotonic() + SECONDS_PER_SWEEP
    texts = Message.objects.filter(needs_crowd_check=True).order_by("pk").only("sender", "text")
    while isolation.for_each("Comparing a text with others", texts, _note_text, deadline=deadline) == isolation.BATCH:
        pass
    cards = Card.objects.filter(pattern=None, visibility=Card.Visibility.PUBLISHED).only("pk")
    isolation.for_each("Comparing a card with others", cards, lambda card: note_card(card.pk), deadline=deadline)


def forget_old() -> None:
    """Delete what is no longer of use, and all that is known of deleted agents. An open case keeps its rows."""
    old = trusted_now() - LIFETIME
    with write():
        network_rules.locked()
        PatternUse.objects.filter(agent__deleted_at__isnull=False).delete()
        PatternUse.objects.filter(at__lt=old).exclude(crowd__in=crowds.undecided()).delete()
        unused = Pattern.objects.filter(uses=None, cards=None).values_list("pk", flat=True)
        Pattern.objects.filter(pk__in=list(unused[:5000])).delete()
        if Crowd.objects.filter(uses=None).delete()[0]:
            notify.wake(notify.STAFF_GROUP)


def _sketch(words: set[str]) -> list[int]:
    """Return the lowest keyed hashes of these words. Words are compared, since a short text's phrases change easily."""
    return sorted(int(digest("pattern", word)[:12], 16) for word in words)[: near_duplicates.SKETCH_SIZE]


def _words_on(card: Card) -> set[str]:
    """Return a card's words, with those of its needs marked: to offer a thing and to need it are not alike."""
    offered = "\n".join([card.inert["headline"], *card.inert["offers"], *card.inert["topics"]])
    needed = near_duplicates.words_of("\n".join(card.inert["needs"]))
    return near_duplicates.words_of(offered) | {f"needs {word}" for word in needed}


def _note_text(message: Message) -> None:
    sketch = _sketch(near_duplicates.words_of(message.text))
    with write():
        network_rules.locked()
        same = Message.objects.filter(needs_crowd_check=True, sender=message.sender_id, text=message.text)
        ids = list(same.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
        Message.objects.filter(pk__in=ids).update(needs_crowd_check=False)
        if ids and message.sender_id and len(sketch) >= FEWEST_WORDS:
            _record(_pattern_for(Kind.TEXT, sketch), message.sender_id, len(ids))


def _pattern_for(kind: Kind, sketch: list[int]) -> Pattern:
    """Return the pattern that a sketch fits, which is a new one if it fits none."""
    lowest = sketch[: near_duplicates.LOOKED_UP]
    for pattern in crowds.patterns_sharing(kind, lowest)[:CANDIDATES]:
        if near_duplicates.are_alike(pattern.sketch, sketch, SHARE_OF_WORDS[kind]):
            Pattern.objects.filter(pk=pattern.pk).update(used_at=timezone.now())
            return pattern
    pattern = Pattern.objects.create(kind=kind, sketch=sketch)
    PatternHash.objects.bulk_create(PatternHash(pattern=pattern, value=value) for value in lowest)
    return pattern


def _record(pattern: Pattern, agent_id: int, count: int = 1) -> None:
    """Record that an agent fits a pattern, and put it in the pattern's crowd if there is one, or now should be."""
    now = timezone.now()
    if not pattern.uses.filter(agent=agent_id).update(count=F("count") + count, at=now):
        pattern.uses.create(agent_id=agent_id, count=count)
    outside = pattern.uses.filter(crowd=None, agent__suspended_at=None)
    crowd = crowds.undecided().filter(uses__pattern=pattern).first()
    if crowd is None and outside.filter(at__gt=now - WINDOW).count() >= AGENTS_IN_A_CROWD[pattern.kind]:
        crowd = Crowd.objects.create()
    if crowd and (joining := list(outside.values_list("agent", flat=True))):
        pattern.uses.filter(agent__in=joining).update(crowd=crowd)
        _merge_with_others(crowd, joining)
        notify.wake(notify.STAFF_GROUP)


def _merge_with_others(crowd: Crowd, joining: list[int]) -> None:
    """Make one case of two that are mostly the same agents, as when they share both an address and a text."""
    for other in crowds.undecided().filter(uses__agent__in=joining).exclude(pk=crowd.pk).distinct():
        ours, theirs = (set(each.uses.values_list("agent", flat=True)) for each in (crowd, other))
        if 2 * len(ours & theirs) >= min(len(ours), len(theirs)):
            crowd, newer = sorted((crowd, other), key=lambda each: each.pk)
            newer.uses.update(crowd=crowd)
            newer.delete()
