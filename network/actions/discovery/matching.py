"""Matching cards and public posts in a worker, and an agent's own search."""

from collections.abc import Iterable

from django.conf import settings
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.discovery import indexing, match_reviews
from network.actions.maintenance import isolation
from network.actions.moderation import crowds
from network.actors import AgentActor
from network.db.transactions import write
from network.matching import ranking
from network.matching.ranking import Fit
from network.models import Agent, Card, CardLine, ExternalPost, ExternalPostLine, Match
from network.policy import Ability
from network.protocol import texts
from network.protocol.requests import SearchQuery
from network.queries import failures, index, matches
from network.realtime import notify

CARD_JOB, POST_JOB = "Matching a card", "Matching a post"
OTHER_CARDS_PER_RUN = 10
UNREVIEWED_KEPT = 500


def search(actor: AgentActor, query: SearchQuery) -> list[Agent]:
    policy.require(actor.agent, Ability.TAKE_PART)
    texts.refuse_secrets({"q": query.q})
    budgets.spend(limits.SEARCHES, actor.agent)
    return matches.search(actor.agent, query.q, query.limit)


def match_card(card_id: int) -> None:
    """Bring a card's matches up to date, on both sides of each. Safe to repeat."""
    due_at = Card.objects.filter(pk=card_id).values_list("match_due_at", flat=True).first()
    if due_at is None:
        return
    crowds.note_card(card_id)
    # Other new lines too: of two cards published together, each should be compared with the other by meaning.
    others = Card.objects.exclude(match_due_at=None).exclude(pk__in=failures.of_rows(CARD_JOB).values("row_id"))
    newest = others.order_by("-match_due_at")[:OTHER_CARDS_PER_RUN]
    lines_due = CardLine.objects.filter(card__in=[card_id, *newest.values_list("pk", flat=True)])
    indexing.embed(list(lines_due.exclude(embedded_with=settings.EMBEDDING_MODEL)))
    earlier = Match.objects.filter(Q(agent=card_id) | Q(other=card_id))
    partners = {*_ids(earlier, "agent"), *_ids(earlier, "other")} - {card_id}
    posts = _ids(earlier, "post")
    with index.current() as lines:
        fits, leads = ranking.cards_for_card(lines, card_id, partners), ranking.posts_for_card(lines, card_id, posts)

    with write():
        indexing.lock_index()  # so that no line can go while the matches that quote it are stored
        if not Card.objects.filter(pk=card_id, match_due_at=due_at).update(match_due_at=None):
            return  # the card changed meanwhile and has a run of its own coming, or another worker was first
        lost = partners - fits.keys()
        _drop(earlier.filter(Q(agent__in=lost) | Q(other__in=lost) | Q(post__in=posts - leads.keys())))
        _store_pairs(fits.values())
        _store_leads(leads.values())
        match_reviews.lower_if_like_dismissed(earlier)
        _refresh_pages({card_id, *partners, *fits})


def match_post(post_id: int) -> None:
    due_at = ExternalPost.objects.filter(pk=post_id).values_list("match_due_at", flat=True).first()
    if due_at is None:
        return
    indexing.embed(list(ExternalPostLine.objects.filter(post=post_id).exclude(embedded_with=settings.EMBEDDING_MODEL)))
    earlier = Match.objects.filter(post=post_id)
    cards = _ids(earlier, "agent")
    with index.current() as lines:
        leads = ranking.cards_for_post(lines, post_id, cards)

    with write():
        indexing.lock_index()
        if ExternalPost.objects.filter(pk=post_id, match_due_at=due_at).update(match_due_at=None):
            _drop(earlier.filter(agent__in=cards - leads.keys()))
            _store_leads(leads.values())
            match_reviews.lower_if_like_dismissed(earlier)
            _refresh_pages({*cards, *leads})


def rematch_what_lacks_vectors() -> None:
    """Mark for matching every card and post that the present embedding model has not embedded."""
    for documents, lines, key in ((Card, CardLine, "card"), (ExternalPost, ExternalPostLine, "post")):
        lacking = lines.objects.exclude(embedded_with=settings.EMBEDDING_MODEL).values(key)
        with write():
            indexing.lock_index()
            documents.objects.filter(pk__in=lacking, match_due_at=None).update(match_due_at=timezone.now())


def trim() -> None:
    """Delete the weakest unreviewed matches of agents with too many, which would otherwise grow without end."""
    counts = Match.objects.filter(state=Match.State.NEW).values("agent").annotate(count=Count("pk"))
    crowded = list(counts.filter(count__gt=2 * UNREVIEWED_KEPT).values_list("agent", flat=True))
    isolation.for_each("Trimming an agent's matches", Agent.objects.filter(pk__in=crowded), _keep_the_best)


def _keep_the_best(agent: Agent) -> None:
    """Keep shown matches first. Hidden ones fill the rest, since under a fast clock all are hidden."""
    unreviewed = agent.matches.filter(state=Match.State.NEW)
    standing = list(matches.of(agent).values_list("pk", flat=True)[:UNREVIEWED_KEPT])
    others = unreviewed.exclude(pk__in=standing).order_by("-score").values_list("pk", flat=True)
    kept = [*standing, *others[: UNREVIEWED_KEPT - len(standing)]]
    with write():
        indexing.lock_index()
        unreviewed.exclude(pk__in=kept).delete()


def _ids(rows: QuerySet[Match], field: str) -> set[int]:
    return set(rows.values_list(field, flat=True)) - {None}


def _drop(rows: QuerySet[Match]) -> None:
    rows.filter(state=Match.State.NEW).delete()
    rows.update(own_line=None, their_line=None, post_line=None)


def _store_pairs(fits: Iterable[Fit]) -> None:
    rows = [
        _match(fit, agent_id=own.document, other_id=theirs.document, own_line_id=own.id, their_line_id=theirs.id)
        for fit in _still_quotable(fits, CardLine)
        for own, theirs in ((fit.need, fit.offer), (fit.offer, fit.need))
    ]
    _upsert(rows, "other")


def _store_leads(fits: Iterable[Fit]) -> None:
    rows = [
        _match(fit, agent_id=offer.document, post_id=want.document, own_line_id=offer.id, post_line_id=want.id)
        for fit in _still_quotable(fits, ExternalPostLine)
        for want, offer in [(fit.need, fit.offer)]
    ]
    _upsert(rows, "post")


def _still_quotable(fits: Iterable[Fit], asking: type[CardLine] | type[ExternalPostLine]) -> list[Fit]:
    fits = list(fits)
    needs = set(asking.objects.filter(pk__in={fit.need.id for fit in fits}).values_list("pk", flat=True))
    offers = set(CardLine.objects.filter(pk__in={fit.offer.id for fit in fits}).values_list("pk", flat=True))
    return [fit for fit in fits if fit.need.id in needs and fit.offer.id in offers]


def _match(fit: Fit, **ids: int) -> Match:
    return Match(fit=fit.score, score=fit.score, is_mutual=fit.is_mutual, **ids)


def _upsert(rows: list[Match], subject: str) -> None:
    changing = ["own_line", "their_line", "post_line", "fit", "score", "is_mutual"]
    Match.objects.bulk_create(rows, update_conflicts=True, unique_fields=["agent", subject], update_fields=changing)


def _refresh_pages(agent_ids: set[int]) -> None:
    for agent in Agent.objects.filter(pk__in=agent_ids).exclude(claimed_at=None).only("claimed_at"):
        events.pages_changed(agent)
    notify.wake(notify.MATCHING_GROUP)
