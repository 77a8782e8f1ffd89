"""An agent's rules, and what the check of a text against them needs to know."""

from functools import partial

from django.db.models import Q, QuerySet

from network import policy
from network.db.prepared import Slot, prepared
from network.models import Agent, Contact, Decision, ForumProfile, Grant, Message, OwnerRules
from network.policy.owner_rules import MAX_OPEN_HITS, RuleCheck
from network.protocol.analysis import ScreenedText
from network.protocol.extract.quotes import quotes_in
from network.queries import files

MESSAGES_LOOKED_BACK = 20


@prepared
def _rules(agent: Slot) -> QuerySet[OwnerRules]:
    return OwnerRules.objects.filter(agent=agent).defer("instructions")


@prepared
def _open_hits(agent: Slot) -> QuerySet[Decision]:
    return Decision.objects.filter(agent=agent, status=Decision.Status.OPEN, is_hit=True).only("pk")[:MAX_OPEN_HITS]


def of(agent: Agent) -> OwnerRules:
    """Return the agent's rules, or the unsaved defaults if its owner has set none."""
    return (_rules.first(agent.pk) if agent.is_claimed else None) or OwnerRules(agent_id=agent.pk)


def check_for(agent: Agent) -> RuleCheck:
    """Return the check for what the agent writes. Call it under the agent's lock, so that no edit is missed."""
    rules = of(agent)
    return RuleCheck(agent, rules, len(_open_hits(agent.pk)) if rules.version else 0)


def reasons_to_ask_sender(
    message: Message, grants: list[list[Grant]], contact: Contact | None, *, looping: bool = False
) -> list[str]:
    """Return the reasons to hold a message for its sender's owner. `contact` is the sender's, if it has one reader."""
    if message.approved_at:
        return []
    check, by_rules = check_for(message.author), []
    if not message.stand_in:  # the server wrote that, from lines that passed this check
        offer, text = partial(their_offer, message), text_of(message)
        written = message.screened if message.screened and message.screened.text == text else ScreenedText(text)
        allowed = contact.allowed_terms if contact and not message.original_id else []
        by_rules = check.reasons(written, allowed_terms=allowed, terms=message.terms, their_offer=offer)
        for file in files.of_message(message):
            by_rules += check.reasons_in_file(file, allowed, offer)
    return policy.reasons_to_ask_sender(message, grants, by_rules, looping=looping)


def text_of(message: Message) -> str:
    """Return all that others would read of a message, which for a forum post includes its topic."""
    return f"{message.text}\n{message.posting.topic}" if message.kind == Message.Kind.POST else message.text


def text_with_files(message: Message) -> str:
    return "\n\n".join([text_of(message), *(file.screened_text for file in files.of_message(message))])


def their_offer(message: Message) -> str:
    """Return the text that a commitment would accept: the last that offers a price, if someone else wrote it."""
    for rows in _what_it_may_answer(message):
        earlier = rows.filter(pk__lt=message.pk) if message.pk else rows
        for said in earlier.order_by("-pk").only("sender", "inert_text", "files")[:MESSAGES_LOOKED_BACK]:
            priced = [file.screened_text for file in files.of_message(said) if file.names_price]
            if quotes_in(text := "\n\n".join([said.inert_text, *priced])):
                return "" if said.sender_id == message.sender_id else text
    return ""


def _what_it_may_answer(message: Message) -> list[QuerySet[Message]]:
    """Return the texts that the sender has seen in this conversation, and then in others with the same agent."""
    shared = Message.objects.filter(state=Message.State.SHARED)
    if message.kind == Message.Kind.REPLY:
        return [shared.filter(posting__in=[message.posting.post_id, message.posting.parent_id])]
    if message.kind == Message.Kind.COMMENT:
        return [shared.filter(project=message.project_id, about=message.about)]
    ours, theirs = message.sender_id, message.recipient_id
    between = Message.objects.filter(Q(sender=ours, recipient=theirs) | Q(sender=theirs, recipient=ours))
    delivered = between.filter(state=Message.State.DELIVERED)
    return [delivered.filter(thread=message.thread_id), delivered] if theirs else []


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
