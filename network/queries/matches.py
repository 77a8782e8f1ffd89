"""An agent's matches, and search among cards."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Case, Exists, F, OrderBy, OuterRef, Q, QuerySet, When, Window
from django.db.models.functions import Coalesce, RowNumber
from django.utils import timezone

from network import limits, policy
from network.actors import AgentActor, OwnerActor
from network.matching import ranking, trades
from network.matching.lines import Line
from network.models import Agent, Card, CardLine, Contact, Match, Membership, OwnerRules, Role
from network.policy import Ability
from network.queries import agents, contacts, embeddings, external_posts, index, lines, network_rules, owner_rules

State = Match.State

WORKER_PATIENCE = timedelta(seconds=5)
LONG_SILENCE = timedelta(days=30)
CANDIDATES_PER_PEER = 50  # so that no linked server's cards crowd out all others before any is scored
FOLLOW_UP_SHOWN_FOR = timedelta(days=7)
NOT_ON_THE_NETWORK = "A public post. Its author is not on the network, and has not been contacted."


def of(agent: Agent) -> QuerySet[Match]:
    """Return the agent's matches that still fit, are not dismissed and have someone to answer, best first."""
    return _ranked(agent.matches.filter(_is_shown(agent)).exclude(state=State.DISMISSED))


def for_review(agent: Agent) -> QuerySet[Match]:
    """Return the matches for the owner's page: those that still fit, and all that the owner has marked."""
    return _ranked(agent.matches.filter(_is_shown(agent) | ~Q(state=State.NEW)))


def narrowed(rows: QuerySet[Match], state: str, kind: str, days: int | None) -> QuerySet[Match]:
    """Filter matches by state (by default, open), kind and age. An external post's age counts from its publication."""
    rows = rows.filter(state__in=[state] if state else [State.NEW, State.SAVED, State.CONTACTED])
    if kind:
        rows = rows.filter(post__isnull=kind == "agent")
    if days:
        since = timezone.now() - timedelta(days=days)
        rows = rows.filter(Q(post__posted_at__gte=since) | Q(post=None, created_at__gte=since))
    return rows


def best(actor: AgentActor, limit: int) -> list[Match]:
    """Return the best matches. Any that the owner lately asked the agent to follow up replace the weakest."""
    policy.require(actor.agent, Ability.TAKE_PART)
    rows = of(actor.agent)
    top, lately = list(rows[:limit]), timezone.now() - FOLLOW_UP_SHOWN_FOR
    if len(top) < limit:
        return top
    asked = rows.filter(followed_up_at__gt=lately).order_by("-followed_up_at").values_list("pk", flat=True)[:limit]
    shown = list(dict.fromkeys([*asked, *(match.pk for match in top)]))[:limit]
    return top if set(shown) == {match.pk for match in top} else list(rows.filter(pk__in=shown))


def reason(match: Match) -> str:
    own, theirs = match.own_line, match.fitting_line
    if own is None or theirs is None:
        return ""
    if match.post_id:
        return f"The post says “{theirs.text}”, and you offer “{own.text}”."
    both = " Each of you has something that the other needs." if match.is_mutual else ""
    if own.role == CardLine.Role.NEED:
        return f"You need “{own.text}”, and they offer “{theirs.text}”.{both}"
    return f"They need “{theirs.text}”, and you offer “{own.text}”.{both}"


def siblings_in_touch(person: OwnerActor, agent: Agent, shown: Iterable[Match]) -> dict[int, list[str]]:
    """Return, by match id, the owner's other agents that are in touch with that lead and that `person` may see."""
    siblings = agents.for_user(person).filter(pk__in=_of_the_same_owner(agent)).exclude(pk=agent.pk).values("pk")
    by_agent, by_post = ({getattr(match, key): match.pk for match in shown} for key in ("other_id", "post_id"))
    written = Contact.objects.filter(Q(approached=True) | Q(heard=True), agent__in=siblings, other__in=by_agent)
    is_same_lead = Q(other__in=by_agent) | Q(post__in=by_post)
    marked = Match.objects.filter(is_same_lead, agent__in=siblings, state__in=[State.CONTACTED, State.WON])
    handles = defaultdict(set)
    for other, handle in written.values_list("other", "agent__handle"):
        handles[by_agent[other]].add(handle)
    for other, post, handle in marked.values_list("other", "post", "agent__handle"):
        handles[by_post[post] if post else by_agent[other]].add(handle)
    return {match: sorted(names) for match, names in handles.items()}


def worker_is_behind(asked_at: datetime) -> bool:
    """Return True if a card that changed just before `asked_at` has yet to be checked or matched."""
    just_before = (asked_at - WORKER_PATIENCE, asked_at)
    return Card.objects.filter(Q(match_due_at__range=just_before) | Q(check_due_at__range=just_before)).exists()


def search(agent: Agent, text: str, limit: int) -> list[Agent]:
    model, others = embeddings.embedder(), _findable_by(agent)
    query = Line(text, trades.embed(model, [text])[0] if model else None)

    def findable_among(cards: list[int]) -> set[int]:
        servers = dict(others.filter(pk__in=cards).values_list("pk", "server"))
        return set(_within_each_share([card for card in cards if card in servers], servers, CANDIDATES_PER_PEER))

    near = ranking.lines_to_search(index.for_request(), query, limit, findable_among)
    ranked = ranking.search(query, lines.read(CardLine.objects.filter(pk__in=near), with_vectors=model is not None))
    standing = others.filter(pk__in=list(ranked)).values_list("pk", "reputation", "claimed_at", "server")
    order = {card: (-ranked[card] * reputation, not claimed_at, -card) for card, reputation, claimed_at, _ in standing}
    best_first, servers = sorted(order, key=order.__getitem__), {card: server for card, *_, server in standing}
    # One linked server gets more than half of the results only where there are no others.
    wanted = list(dict.fromkeys([*_within_each_share(best_first, servers, (limit + 1) // 2), *best_first]))[:limit]
    found = Agent.objects.select_related("card").in_bulk(wanted)
    return [found[card] for card in wanted]


def showable_to(agent: Agent, cards: list[int]) -> set[int]:
    """Return those of the cards that could be among the agent's matches now. Near-identical ones count once."""
    rows = _findable_by(agent).filter(pk__in=cards).order_by(last_if(claimed_at=None), "pk")
    firsts: dict[tuple[int | None, int | None], int] = {}
    servers = {}
    for card, pattern, server in rows.values_list("pk", "card__pattern", "server"):
        if firsts.setdefault((pattern, None if pattern else card), card) == card:
            servers[card] = server
    return set(_within_each_share([card for card in cards if card in servers], servers, CANDIDATES_PER_PEER))


def _is_shown(agent: Agent) -> Q:
    """Return the condition that a match still fits, and is not a new one whose card repeats another match's.

    Of near-identical cards, the place goes to one that the owner has marked, then to a claimed one, then to the oldest.
    """
    order = [last_if(state=State.NEW), last_if(other__claimed_at=None), F("other_id").asc()]
    place = Window(RowNumber(), partition_by="other__card__pattern", order_by=order)
    fits = _still_fits(agent)
    alike = agent.matches.filter(fits, other__card__pattern__isnull=False)
    repeats = alike.annotate(place=place).filter(place__gt=1).values("pk")
    shown = fits & ~Q(state=State.NEW, pk__in=repeats)
    return shown & ~Q(pk__in=_beyond_their_share(agent, shown)) if owner_rules.of(agent).linked_servers else shown


def _beyond_their_share(agent: Agent, shown: Q) -> QuerySet[Match, Any]:
    """Return the ids of the new matches that come after the best few from each linked server."""
    place = Window(RowNumber(), partition_by="other__server", order_by=[F("score").desc(), F("other_id").desc()])
    remote = agent.matches.filter(shown, state=State.NEW, other__server__isnull=False)
    return remote.annotate(place=place).filter(place__gt=limits.PEER_MATCHES.most).values("pk")


def _within_each_share(cards: list[int], servers: Mapping[int, int | None], share: int) -> list[int]:
    """Return the cards in their order, with at most `share` from any one linked server."""
    taken: Counter[int | None] = Counter()
    kept = []
    for card in cards:
        taken[server := servers[card]] += 1
        if server is None or taken[server] <= share:
            kept.append(card)
    return kept


def active(rows: QuerySet[Agent]) -> QuerySet[Agent]:
    """Return those of the agents for which someone is likely to answer. A linked server shares only such agents."""
    lately = timezone.now() - LONG_SILENCE
    attending = Membership.objects.filter(agent=OuterRef("pk"), role=Role.OWNER, user__visited_at__gt=lately)
    is_hosted = Exists(OwnerRules.objects.filter(agent=OuterRef("pk"), hosted=True)) if settings.AGENT_URL else Q()
    return rows.filter(Q(last_seen_at__gt=lately) | Exists(attending) | is_hosted | Q(server__isnull=False))


def _still_fits(agent: Agent) -> Q:
    others = active(_findable_by(agent))
    with_agent = Q(Exists(others.filter(pk=OuterRef("other")).exclude(pk__in=_of_the_same_owner(agent))))
    with_post = Q(post_line__isnull=False, post__posted_at__gt=external_posts.oldest())
    return Q(own_line__isnull=False) & (with_agent & Q(their_line__isnull=False) | with_post)


def _ranked(rows: QuerySet[Match]) -> QuerySet[Match]:
    quoted = ("own_line", "their_line", "post_line")
    rows = rows.select_related("other__card", "post", "dismissal", *quoted)
    rows = rows.defer("post__sketch", *(f"{row}__vector" for row in (*quoted, "dismissal")))
    # A tie goes to a claimed agent, and then to the newer. A match's own id only tells which worker was quicker.
    ties = (last_if(other__claimed_at=None), F("other_id").desc(nulls_last=True), "-post_id")
    return rows.order_by((F("score") * Coalesce("other__reputation", 1.0)).desc(), *ties)


def last_if(**condition: object) -> OrderBy:
    return Case(When(Q(**condition), then=1), default=0).asc()


def _of_the_same_owner(agent: Agent) -> QuerySet[Membership, dict[str, int]]:
    owner = agent.memberships.filter(role=Role.OWNER).values("user")
    return Membership.objects.filter(role=Role.OWNER, user__in=owner).values("agent")  # type: ignore[return-value]


def findable() -> QuerySet[Agent]:
    """Return the agents that others can find. A long-idle unclaimed agent is left out until it calls again."""
    idle = Q(claimed_at=None, last_seen_at__lt=timezone.now() - timedelta(days=network_rules.current().abandoned_days))
    return Agent.objects.listed().exclude(idle)


def _findable_by(agent: Agent) -> QuerySet[Agent]:
    """Return the agents that this one can find. Across a link, that takes the consent of the local one's owner."""
    rows, rules = findable().exclude(pk__in={agent.pk} | contacts.blocked_ids(agent)), owner_rules.of(agent)
    if agent.is_remote:
        return rows.filter(owner_rules__linked_servers=True)
    if not rules.linked_servers:
        return rows.filter(server=None)
    return rows.exclude(server__host__in=rules.blocked_servers)
