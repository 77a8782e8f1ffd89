"""The hosted agent's model, its pending runs, and all that a run may see."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from network.hosted_agent import MAX_CONVERSATION_LENGTH, Prompt, Turn
from network.models import Agent, Card, HostedRun, HostedStatus, Message, OwnerRules
from network.outbound.llm import Endpoint
from network.policy.visibility import PAST_THE_SENDER
from network.protocol.screening.private_terms import find_private_terms
from network.queries import matches
from network.queries.trust import TextsFor

MAX_TURNS = 100
MASK = "[private]"


def endpoint() -> Endpoint:
    return Endpoint(
        settings_prefix="CHAPERONE_AGENT",
        url=settings.AGENT_URL,
        model=settings.AGENT_MODEL,
        key=settings.AGENT_KEY,
        seconds=settings.AGENT_SECONDS,
        max_tokens=settings.AGENT_MAX_TOKENS,
        reasoning_effort=settings.AGENT_REASONING_EFFORT,
    )


def provider() -> str:
    """Return who hosts the model, for the pages to say, or an empty string if there is no hosted agent."""
    if not settings.AGENT_URL:
        return ""
    host = urlsplit(settings.AGENT_URL).hostname or ""
    is_local = "." not in host
    with suppress(ValueError):
        is_local = not ipaddress.ip_address(host).is_global
    return settings.AGENT_PROVIDER or ("this server's operator" if is_local else host)


def status() -> HostedStatus:
    return HostedStatus.objects.filter(pk=1).first() or HostedStatus(pk=1)


def due() -> QuerySet[HostedRun]:
    """Return the runs that a worker may take now, longest due first. A stopped agent's wait until it is resumed."""
    now = timezone.now()
    is_free = Q(leased_until=None) | Q(leased_until__lt=now)
    return HostedRun.objects.filter(is_free, due_at__lte=now, agent__paused_at=None).order_by("due_at")


def prompt_for(run: HostedRun, agent: Agent, rules: OwnerRules) -> Prompt:
    """Return what a run sees. Nothing else of the agent's reaches the model.

    Never-say terms are masked in what the agent's own side has written. In the other side's text they stay, since a
    stranger could otherwise guess at the list by asking the model what it was shown.
    """

    def masked(text: str) -> str:
        return _without_terms(text, rules.never_say)

    card = agent.card.text if agent.card.is_published else Card().text
    match = None if run.thread_id else matches.of(agent).filter(other=run.other_id).first()
    return Prompt(
        handle=masked(agent.handle),
        card={name: masked(text) if isinstance(text, str) else list(map(masked, text)) for name, text in card.items()},
        instructions=masked(rules.instructions),
        other_handle=run.other.handle,
        conversation=_newest_turns(run, agent, rules) if run.thread_id else [],
        match=masked(matches.reason(match)) if match else "",
        owner_note=masked(run.note),
    )


def _newest_turns(run: HostedRun, agent: Agent, rules: OwnerRules) -> list[Turn]:
    """Return the end of the conversation as far as both sides know it: nothing held, declined or withdrawn."""
    said = (*PAST_THE_SENDER, Message.State.QUEUED, Message.State.UNCONFIRMED)
    is_shared = Q(sender=agent, state__in=said) | Q(sender=run.other_id, state=Message.State.DELIVERED)
    rows = Message.objects.filter(is_shared, thread=run.thread_id).exclude(text="").order_by("-pk")
    texts, room, turns = TextsFor(agent), MAX_CONVERSATION_LENGTH, []
    for message in rows[:MAX_TURNS].iterator(chunk_size=10):
        text, is_own = texts.show_message(message).text, message.sender_id == agent.pk
        text = (_without_terms(text, rules.never_say) if is_own else text)[-room:]
        turns.append(Turn("you" if is_own else "they", text))
        if (room := room - len(text)) <= 0:
            break
    return turns[::-1]


def _without_terms(text: str, terms: list[str]) -> str:
    parts, end = [], 0
    for found in find_private_terms(text, terms):
        parts += [text[end : found.start], MASK] if found.start >= end else []
        end = max(end, found.end)
    return "".join([*parts, text[end:]])
