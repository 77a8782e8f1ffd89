"""The worker's side of matching, and the search that an agent pays for."""

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from network import events, limits, nudges, policy
from network.actions import budgets, indexing
from network.actors import AgentActor
from network.matching import ranking
from network.matching.ranking import Fit
from network.models import Agent, Card, CardLine, Match
from network.policy import Ability
from network.protocol import texts
from network.protocol.requests import SearchQuery
from network.queries import index, matches
from network.transactions import write

OTHERS_LINES_PER_RUN = 100


def search(actor: AgentActor, query: SearchQuery) -> list[Agent]:
    policy.require(actor.agent, Ability.TAKE_PART)
    texts.refuse_secrets({"q": query.q})
    budgets.spend(limits.SEARCHES, actor.agent)
    return matches.search(actor.agent, query.q, query.limit)


def match_card(card_id: int) -> None:
    """Brings a card's matches up to date, for it and for the other side of each. Safe to repeat."""
    due_at = Card.objects.filter(pk=card_id).values_list("match_due_at", flat=True).first()
    if due_at is None:
        return
    _embed_lines(card_id)
    partners = set(Match.objects.filter(agent=card_id).values_list("other_id", flat=True))
    with index.current() as lines:
        fits = ranking.fits_for(lines, card_id, also_try=partners)

    with write():
        indexing.tick()  # for its lock: no line can go while the matches that quote it are stored
        if not Card.objects.filter(pk=card_id, match_due_at=due_at).update(match_due_at=None):
            return  # the card changed meanwhile and has a run of its own coming, or another worker was first
        _store(card_id, fits, lost=partners - fits.keys())
        for agent in Agent.objects.filter(pk__in={card_id, *partners, *fits}):
            events.pages_changed(agent)
        nudges.wake(nudges.MATCHING_GROUP)


def rematch_cards_without_vectors() -> None:
    """For when the model has arrived, or has been changed."""
    lacking = CardLine.objects.exclude(embedded_with=settings.EMBEDDING_MODEL).values("card")
    with write():
        indexing.tick()
        Card.objects.filter(pk__in=lacking, match_due_at=None).update(match_due_at=timezone.now())


def _embed_lines(card_id: int) -> None:
    """Other new lines too: of two cards published together, each should be compared with the other by meaning."""
    if (model := index.embedder()) is None:
        return
    lines = list(CardLine.objects.filter(card=card_id).exclude(embedded_with=settings.EMBEDDING_MODEL))
    lines += CardLine.objects.filter(embedded_with="").exclude(card=card_id).order_by("-pk")[:OTHERS_LINES_PER_RUN]
    if not lines:
        return
    for line, vector in zip(lines, model.embed([line.text for line in lines]), strict=True):
        line.vector, line.embedded_with = vector.tobytes(), settings.EMBEDDING_MODEL
    with write():
        for card in {line.card_id for line in lines}:
            version = indexing.tick()
            Card.objects.filter(pk=card).update(index_version=version)
        CardLine.objects.bulk_update(lines, ["vector", "embedded_with"])


def _store(card_id: int, fits: dict[int, Fit], lost: set[int]) -> None:
    Match.objects.filter(Q(agent=card_id, other__in=lost) | Q(agent__in=lost, other=card_id)).delete()
    quoted = {line.id for fit in fits.values() for line in (fit.need, fit.offer)}
    still_there = set(CardLine.objects.filter(pk__in=quoted).values_list("pk", flat=True))
    Match.objects.bulk_create(
        (
            Match(agent_id=own.card, other_id=theirs.card, own_line_id=own.id, their_line_id=theirs.id, score=fit.score)
            for fit in fits.values()
            if {fit.need.id, fit.offer.id} <= still_there
            for own, theirs in ((fit.need, fit.offer), (fit.offer, fit.need))
        ),
        update_conflicts=True,
        unique_fields=["agent", "other"],
        update_fields=["own_line", "their_line", "score"],
    )
