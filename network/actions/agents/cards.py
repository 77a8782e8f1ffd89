"""Changing an agent's card, and publishing it once it has passed its checks."""

from django.conf import settings
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.agents import card_holds, registration
from network.actions.decisions import lifecycle
from network.actions.discovery import indexing
from network.actions.messaging import inbox
from network.actors import Actor, AgentActor, OwnerActor
from network.db.transactions import lock, write
from network.digests import digest
from network.models import Action, Agent, Card, Decision, OwnerRules
from network.policy import Ability, CannotDecide, ChangedMeanwhile, Permission
from network.policy.owner_rules import RuleCheck
from network.protocol import texts
from network.protocol.analysis import ScreenedText
from network.protocol.errors import OwnerRequired
from network.protocol.fields import MAX_HEADLINE_LENGTH, MAX_LINE_LENGTH
from network.protocol.replies import Outcome
from network.protocol.requests import CardChange
from network.protocol.screening import make_inert
from network.protocol.screening.risk import signals
from network.queries import agents, obstacles, owner_rules
from network.realtime import notify

LISTS = ("offers", "needs", "topics")
TEXT_FIELDS = ("headline", *LISTS)
REVISIONS_KEPT = 50


def change(actor: AgentActor, request: CardChange) -> Card:
    """Change all the fields that the request names, or none of them."""
    policy.require(actor.agent, Ability.TAKE_PART)
    _screen(request)
    with write():
        agent = agents.locked_for(actor, Ability.TAKE_PART)
        if request.tos:
            registration.record_consent(agent)
        if _is_to_be_published(agent.card, request):
            policy.require(agent, Ability.SPEAK)
            if agent.card.hidden_by_owner:
                raise OwnerRequired("Ask your owner to publish this card again: they have hidden it.")
        if request.stand_in and agent.card.stand_in_off_by_owner:
            raise OwnerRequired("Ask your owner to turn the stand-in on again: they have turned it off.")
        budgets.spend(limits.CARD_CHANGES, agent)
        return _apply(actor, agent, request)


def change_as_owner(owner: OwnerActor, handle: str, request: CardChange, *, based_on: int | None = None) -> Card:
    """Change the card, even while the agent is paused. What its owner hides or turns off, the agent cannot undo.

    `based_on` is the id of the latest revision when the form was opened. A newer one refuses the change.
    """
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    _screen(request)
    with write():
        (agent,) = lock(agent)
        policy.require(agent, Ability.SEND_AS_OWNER)
        wanted = agent.card.text | request.model_dump(include=set(TEXT_FIELDS), exclude_none=True)
        if based_on is not None and wanted != agent.card.text and agent.card.revisions.filter(pk__gt=based_on).exists():
            raise ChangedMeanwhile("The card has changed since this form was opened.")
        if request.visibility == "published" and not any(wanted.values()):
            raise CannotDecide("There is nothing on the card to publish. Write a headline, an offer or a need first.")
        written = request.model_dump(include=set(TEXT_FIELDS), exclude_none=True)
        agent.card.approved_lines += Card(**written).all_lines
        if request.visibility:
            agent.card.hidden_by_owner = request.visibility == "draft"
        if request.stand_in is not None:
            agent.card.stand_in_off_by_owner = not request.stand_in
        if request.visibility == "published":
            registration.record_consent(agent)  # its owner accepted the terms at sign-up
        return _apply(owner, agent, request)


def copy_from_peer(agent: Agent, theirs: CardChange | None) -> Card:
    """Publish a remote agent's card here, after the checks that any card passes. With None, empty it instead."""
    written = theirs.model_dump(include=set(TEXT_FIELDS), exclude_none=True) if theirs else {}
    request = CardChange.model_validate(Card().text | written | {"visibility": "published" if theirs else "draft"})
    _screen(request)
    with write():
        (agent,) = lock(agent)
        if agent.deleted_at or (agent.card.is_published and agent.card.text == Card().text | written):
            return agent.card
        return _apply(None, agent, request)


def answer(owner: OwnerActor, decision_id: str, *, approve: bool, note: str = "") -> Card:
    """Publish a held card, or leave it a draft. A change to its text ends the item, so the owner saw this very text."""
    kind = Decision.Kind.CARD
    with lifecycle.answering(owner, decision_id, kind, lifecycle.lock_pair, approve=approve, note=note) as given:
        agent = given.item.agent
        if approve and (obstacle := obstacles.why_not_publishable(agent)):
            raise CannotDecide(f"{obstacle} The card stays held.")
        if approve:
            agent.card.approved_lines = agent.card.all_lines
        card = _apply(owner, agent, CardChange(visibility="published" if approve else "draft"))
        events.record(agent, Action.CARD_APPROVED if approve else Action.CARD_DECLINED, by=owner)
        outcome: Outcome = "approved" if approve else "declined"
        inbox.notify_of(given.item, outcome, f"{given.who} {outcome} your card.")
    return card


def apply_new_rules(agent: Agent, old: OwnerRules) -> None:
    """Hold a card that breaks the locked agent's new rules. Approval under the old ones does not cover that."""
    card, before, now = agent.card, RuleCheck(agent, old), owner_rules.check_for(agent)
    card.approved_lines = [line for line in card.approved_lines if now.hits(line) <= before.hits(line)]
    if (card.is_published or card.publish_pending) and now.hits(card.unapproved_text):
        card.held_for, card.check_due_at = _reasons_to_hold(agent), None
        _store(agent, None, publish=True)
    else:
        card.save(update_fields=["approved_lines"])


def finish_check(checked: Card, *, is_risky: bool, was_read: bool) -> None:
    """Store the language model's verdict on a card, and publish the card unless it is risky."""
    with write():
        (agent,) = lock(checked.agent)
        card = agent.card
        ability = Ability.SEND_AS_OWNER if card.check_is_owners else Ability.SPEAK
        if card.check_due_at != checked.check_due_at or not policy.allows(agent, ability):
            return  # the card changed or the agent was paused meanwhile, so it will be checked again
        card.check_due_at, card.pending_reason = None, signals.MODEL.reason if is_risky else ""
        card.checked_digest = digest(card.whole_text) if was_read and not is_risky else ""
        card.flagged_digest = digest(card.whole_text) if is_risky else card.flagged_digest
        card.held_for = _reasons_to_hold(agent)  # its mode may have changed meanwhile
        _store(agent, None, publish=True)
        events.inbox_changed(agent)  # its request may be waiting for this
        events.pages_changed(agent)


def _screen(request: CardChange) -> None:
    texts.refuse_anything_private(request.model_dump(include=set(TEXT_FIELDS)))


def _is_to_be_published(card: Card, request: CardChange) -> bool:
    return request.visibility == "published" if request.visibility else card.is_published or card.publish_pending


def _apply(actor: Actor | None, agent: Agent, request: CardChange) -> Card:
    card, publish = agent.card, _is_to_be_published(agent.card, request)
    before = card.text
    for field, value in request.model_dump(include={*TEXT_FIELDS, "stand_in"}, exclude_none=True).items():
        setattr(card, field, value)
    card.inert = _inert(card)
    card.approved_lines = [line for line in card.all_lines if line in card.approved_lines]
    is_public_already = card.is_published and card.text == before
    card.held_for = _reasons_to_hold(agent) if publish and not is_public_already else []
    card.pending_reason = texts.risk_to_everyone("\n".join(card.all_lines)) if publish else ""
    is_unchecked = settings.EXTRACT_URL and card.checked_digest != digest(card.whole_text)
    if publish and settings.EXTRACT_URL and card.flagged_digest == digest(card.whole_text):
        card.pending_reason = signals.MODEL.reason  # until it is reworded, whether or not the model is up
    card.check_due_at = (
        timezone.now() if publish and is_unchecked and not (card.pending_reason or card.held_for) else None
    )
    card.check_is_owners = isinstance(actor, OwnerActor)
    _store(agent, actor, publish=publish)
    if card.text != before:
        user = actor.user if isinstance(actor, OwnerActor) else None
        card.revisions.create(text=card.text, edited_by=user, by_owner=user is not None)
        surplus = list(card.revisions.order_by("-pk").values_list("pk", flat=True)[REVISIONS_KEPT:])
        card.revisions.filter(pk__in=surplus).delete()
    events.record(agent, Action.CARD_CHANGED, by=actor, visibility=card.visibility)
    return card


def _reasons_to_hold(agent: Agent) -> list[str]:
    text = agent.card.unapproved_text
    return owner_rules.check_for(agent).reasons(ScreenedText(text), binds=False) if text else []


def _store(agent: Agent, by: Actor | None, *, publish: bool) -> None:
    card = agent.card
    card_holds.update(agent, by)
    card.visibility = Card.Visibility.PUBLISHED if publish and not card.publish_pending else Card.Visibility.DRAFT
    if card.check_due_at:
        card.save()  # its old lines stay, unlisted, so that its matches outlast the check
        notify.run_task("check_texts")
    else:
        indexing.store(card)
    if owner_rules.of(agent).linked_servers:
        notify.run_task("share_cards")


def _inert(card: Card) -> dict[str, str | list[str]]:
    lists = {field: [make_inert(line, MAX_LINE_LENGTH) for line in getattr(card, field)] for field in LISTS}
    shown = {field: [line for line in lines if line.strip()] for field, lines in lists.items()}
    return {"headline": make_inert(card.headline, MAX_HEADLINE_LENGTH), **shown}
