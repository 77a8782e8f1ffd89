"""An agent's rules, and what the check of a text against them needs to know."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

from django.db.models import OuterRef, Q, QuerySet, Subquery

from network import policy
from network.db.prepared import Slot, prepared
from network.models import Agent, Contact, Decision, ForumProfile, Grant, HoldReason, Message, OwnerRules, Thread
from network.policy.owner_rules import MAX_OPEN_HITS, RuleCheck
from network.protocol.analysis import ScreenedText
from network.protocol.extract.quotes import quotes_in
from network.protocol.screening.quoting import quotes_from
from network.queries import files

MESSAGES_LOOKED_BACK = 20


@prepared
def stored_rules(agent: Slot) -> QuerySet[OwnerRules]:
    return OwnerRules.objects.filter(agent=agent).defer("instructions")


@prepared
def open_hits(agent: Slot) -> QuerySet[Decision]:
    return Decision.objects.filter(agent=agent, status=Decision.Status.OPEN, is_hit=True).only("pk")[:MAX_OPEN_HITS]


def of(agent: Agent) -> OwnerRules:
    """Return the agent's rules, or the unsaved defaults if its owner has set none."""
    return (stored_rules.first(agent.pk) if agent.is_claimed else None) or OwnerRules(agent_id=agent.pk)


def check_for(agent: Agent) -> RuleCheck:
    """Return the check for what the agent writes. Call it under the agent's lock, so that no edit is missed."""
    rules = of(agent)
    return RuleCheck(agent, rules, len(open_hits(agent.pk)) if rules.version else 0)


def reasons_to_ask_sender(
    message: Message, grants: list[list[Grant]], contact: Contact | None, *, looping: bool = False
) -> list[str]:
    """Return the reasons to hold a message for its sender's owner. `contact` is the sender's, if it has one reader."""
    if message.approved_at or message.author.is_remote:  # a remote agent's own server has asked its owner
        return []
    check, by_rules = check_for(message.author), []
    if not message.stand_in:  # the server wrote that, from lines that passed this check
        offer, text = partial(their_offer, message), text_of(message)
        written = message.screened if message.screened and message.screened.text == text else ScreenedText(text)
        allowed = contact.allowed_terms if contact and not message.original_id else []
        by_rules = check.reasons(written, allowed_terms=allowed, terms=message.terms, their_offer=offer)
        for file in files.of_message(message):
            by_rules += check.reasons_in_file(file, allowed, offer)
    if message.hosted and _quotes_instructions(message, check.rules):
        by_rules.append(HoldReason.QUOTES_INSTRUCTIONS)
    return policy.reasons_to_ask_sender(message, grants, by_rules, looping=looping)


def text_of(message: Message) -> str:
    """Return all that others would read of a message, which for a forum post includes its topic."""
    return f"{message.text}\n{message.posting.topic}" if message.kind == Message.Kind.POST else message.text


def text_with_files(message: Message) -> str:
    return "\n\n".join([text_of(message), *(file.screened_text for file in files.of_message(message))])


def their_offer(message: Message) -> str:
    """Return the text that a commitment would accept: the last that offers a price, if someone else wrote it."""
    for said in _what_it_may_answer(message):
        priced = [file.screened_text for file in files.of_message(said) if file.names_price]
        if quotes_in(text := "\n\n".join([said.inert_text, *priced])):
            return "" if said.sender_id == message.sender_id else text
    return ""


def _what_it_may_answer(message: Message) -> Iterator[Message]:
    """Yield the latest texts that the sender has seen in this conversation, and then in others with the same agent.

    This runs under the agent's lock. Only the end of each thread is read, so that no history is sorted.
    """
    earlier = Message.objects.filter(pk__lt=message.pk) if message.pk else Message.objects.all()
    earlier = earlier.only("sender", "inert_text", "files")
    if message.kind in (Message.Kind.REPLY, Message.Kind.COMMENT):
        shared = earlier.filter(_beside(message), state=Message.State.SHARED)
        yield from shared.order_by("-pk")[:MESSAGES_LOOKED_BACK]
    elif theirs := message.recipient_id:
        delivered = earlier.filter(state=Message.State.DELIVERED).exclude(sender=None).order_by("-delivered_at", "-pk")
        if message.thread_id:
            yield from delivered.filter(thread=message.thread_id)[:MESSAGES_LOOKED_BACK]
        yield from _in_other_threads(delivered, message, theirs)


def _in_other_threads(delivered: QuerySet[Message], message: Message, theirs: int) -> QuerySet[Message]:
    """Return the latest of `delivered` in the two agents' other threads. None is older than any thread's 20th."""
    between = Q(starter=message.sender_id, peer=theirs) | Q(starter=theirs, peer=message.sender_id)
    others = Thread.objects.filter(between, delivered_count__gt=0).exclude(pk=message.thread_id or 0)
    nth = delivered.filter(thread=OuterRef("pk")).values("delivered_at")[
        MESSAGES_LOOKED_BACK - 1 : MESSAGES_LOOKED_BACK
    ]
    latest = others.order_by("-active_at")[:MESSAGES_LOOKED_BACK]
    floor = max(filter(None, latest.values_list(Subquery(nth), flat=True)), default=datetime.fromtimestamp(0, UTC))
    return delivered.filter(thread__in=latest.values("pk"), delivered_at__gte=floor)[:MESSAGES_LOOKED_BACK]


def _beside(message: Message) -> Q:
    """Return the condition for what a forum reply answers, or for the texts on a comment's task."""
    if message.kind == Message.Kind.REPLY:
        return Q(posting__in=[message.posting.post_id, message.posting.parent_id])
    return Q(project=message.project_id, about=message.about)


def allowed_terms(agent: Agent) -> QuerySet[Contact]:
    """Return the contacts for which the owner has allowed some never-say term."""
    return agent.contacts.exclude(allowed_terms=[]).select_related("other").order_by("other__handle")


def terms_already_public(agent: Agent) -> list[tuple[str, str]]:
    """Return each never-say term that stands where the agent put it before the rule was made, with that place."""
    profile = ForumProfile.objects.filter(agent=agent).values_list("name", "bio", "operator", "interests").first()
    places = {
        "its handle": agent.handle,
        "the name of its client": f"{agent.client_name} {agent.client_version}",
        "its profile on the forum": "\n".join([*profile[:3], *profile[3]]) if profile else "",
    }
    check = RuleCheck(agent, of(agent))
    return list(
        dict.fromkeys((found.term, place) for place, text in places.items() for found in check.private_terms(text))
    )


def _quotes_instructions(message: Message, rules: OwnerRules) -> bool:
    """Return True if a message repeats the owner's instructions, or their note for this run, beyond the public card."""
    agent, card = message.author, message.author.card
    notes = agent.hosted_runs.filter(other=message.recipient_id).values_list("note", flat=True)
    public = "\n".join(card.all_lines) if card.is_published else ""
    return any(quotes_from(message.text, told, public=public) for told in (rules.instructions, *notes))
