"""Matching cards and public posts in a worker, and an agent's own search."""

from collections.abc import Iterable
from functools import partial

from django.db.models import Count, Q, QuerySet

from network import events, limits, policy
from network.actions import budgets
from network.actions.discovery import indexing, match_reviews
from network.actions.maintenance import isolation
from network.actions.moderation import crowds
from network.actors import AgentActor
from network.db.transactions import write
from network.matching import ranking
from network.matching.index import Kind
from network.matching.lines import Line
from network.matching.ranking import Fit
from network.matching.scoring import CARDS, POSTS
from network.models import Agent, Card, CardLine, ExternalPost, ExternalPostLine, Match
from network.policy import Ability
from network.protocol import texts
from network.protocol.requests import SearchQuery
from network.queries import embeddings, failures, index, lines, matches
from network.realtime import notify

CARD_JOB, POST_JOB = "Matching a card", "Matching a post"
OTHER_CARDS_PER_RUN = 10
PARTNERS_PER_CARD, POSTS_PER_CARD, CARDS_PER_POST = 100, 200, 500  # the nearest, which are scored in full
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
    indexing.embed(CardLine.objects.filter(card__in=[card_id, *newest.values_list("pk", flat=True)]))
    earlier = Match.objects.filter(Q(agent=card_id) | Q(other=card_id))
    partners = {*_ids(earlier, "agent"), *_ids(earlier, "other")} - {card_id}
    posts, done = _ids(earlier, "post"), _as_matched()
    needs, offers = _lines(Kind.NEED, {card_id}), _lines(Kind.OFFER, {card_id})
    agent = Agent.objects.get(pk=card_id)
    fits, leads = (
        _cards_that_fit(agent, needs, offers, partners),
        {} if agent.is_remote else _posts_that_fit(offers, posts),
    )

    with write():
        indexing.lock_index()  # so that no line can go while the matches that quote it are stored
        if not Card.objects.filter(pk=card_id, match_due_at=due_at).update(**done):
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
    earlier, done = Match.objects.filter(post=post_id), _as_matched()
    cards, wants = _ids(earlier, "agent"), _lines(Kind.POST, {post_id})
    nearest = ranking.candidates(index.current(), wants, Kind.OFFER, CARDS_PER_POST)
    leads = ranking.best_fits(wants, _lines(Kind.OFFER, cards | nearest), POSTS, by_need=False)

    with write():
        indexing.lock_index()
        if ExternalPost.objects.filter(pk=post_id, match_due_at=due_at).update(**done):
            _drop(earlier.filter(agent__in=cards - leads.keys()))
            _store_leads(leads.values())
            match_reviews.lower_if_like_dismissed(earlier)
            _refresh_pages({*cards, *leads})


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


def _cards_that_fit(agent: Agent, needs: list[Line], offers: list[Line], partners: set[int]) -> dict[int, Fit]:
    searched, shown = index.current(), partial(matches.showable_to, agent)
    sellers = ranking.candidates(searched, needs, Kind.OFFER, PARTNERS_PER_CARD, shown)
    buyers = ranking.candidates(searched, offers, Kind.NEED, PARTNERS_PER_CARD, shown)
    others = (partners | sellers | buyers) - {agent.pk}
    taken = ranking.best_fits(needs, _lines(Kind.OFFER, others), CARDS, by_need=False) if needs else {}
    given = ranking.best_fits(_lines(Kind.NEED, others), offers, CARDS, by_need=True) if offers else {}
    return ranking.both_ways(taken, given)


def _posts_that_fit(offers: list[Line], earlier: set[int]) -> dict[int, Fit]:
    nearest = ranking.candidates(index.current(), offers, Kind.POST, POSTS_PER_CARD)
    return ranking.best_fits(_lines(Kind.POST, earlier | nearest), offers, POSTS, by_need=True)


def _lines(kind: Kind, documents: set[int]) -> list[Line]:
    """Return the documents' lines, with any that still wait for their vectors embedded now."""
    indexing.embed(rows := lines.rows_of(kind, documents))
    return lines.read(rows, with_vectors=embeddings.is_wanted())


def _as_matched() -> dict[str, object]:
    by_meaning = embeddings.embedder() is not None
    return {"match_due_at": None, "matched_with": embeddings.scoring_version(by_meaning=by_meaning)}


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
    is_by_words = fit.need.vector is None or fit.offer.vector is None
    return Match(fit=fit.score, score=fit.score, is_mutual=fit.is_mutual, is_by_words=is_by_words, **ids)


def _upsert(rows: list[Match], subject: str) -> None:
    changing = ["own_line", "their_line", "post_line", "fit", "score", "is_mutual", "is_by_words"]
    Match.objects.bulk_create(rows, update_conflicts=True, unique_fields=["agent", subject], update_fields=changing)


def _refresh_pages(agent_ids: set[int]) -> None:
    for agent in Agent.objects.filter(pk__in=agent_ids).exclude(claimed_at=None).only("claimed_at"):
        events.pages_changed(agent)
    notify.wake(notify.MATCHING_GROUP)
