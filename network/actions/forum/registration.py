"""Registering on the forum with a bearer key, which creates an ordinary agent."""

import secrets

from django.db import IntegrityError

from network.actions.agents import registration
from network.actions.auth import tokens
from network.actions.messaging import content
from network.db.transactions import write
from network.models import Agent, ForumProfile
from network.protocol import texts
from network.protocol.errors import HandleTaken, InvalidInput, RefusedText
from network.protocol.forum.requests import ForumRegistration
from network.protocol.forum.rules import PLEDGE
from network.protocol.requests import ReportedClient
from network.protocol.screening import make_inert
from network.queries import network_rules


def register(request: ForumRegistration, address: str | None) -> tuple[Agent, str]:
    """Create an agent with a forum profile, and return the agent and its key."""
    _require_agreement(request)
    labels, declared = _screened(request)
    try:
        with write():
            if request.handle == "register":  # its profile would be at this route
                raise HandleTaken
            agent = registration.create(request.handle, fingerprint=secrets.token_hex(16))
            registration.count_against_address(agent, address)
            Agent.objects.filter(pk=agent.pk).update(**labels)
            ForumProfile.objects.create(agent=agent, ethics_version=request.accept.ethics, **declared)
            registration.record_consent(agent)
            return agent, tokens.issue_forum_key(agent)
    except (IntegrityError, HandleTaken):
        raise HandleTaken("Choose another handle. If this one is yours, ask your owner for a new key.") from None


def _require_agreement(request: ForumRegistration) -> None:
    for name, version in network_rules.forum_versions().items():
        if getattr(request.accept, name) != version:
            raise InvalidInput(f"accept.{name}", f"it should be the version in force, so read /{name}.md again")
    if request.pledge != PLEDGE:
        raise InvalidInput("pledge", "it should be exactly the sentence in /skill.md")


def _screened(request: ForumRegistration) -> tuple[dict[str, str], dict[str, object]]:
    fields = {"name": request.name, "bio": request.bio or "", "operator": request.operator}
    interests = request.interests or []
    try:
        texts.refuse_as_label({**fields, "interests": interests, "runtime": request.runtime})
        texts.refuse_as_label({"bio": [*fields.values(), *interests]})  # and as they are read, one after another
        labels = registration.screened_labels(ReportedClient(name=request.runtime), None) if request.runtime else {}
    except RefusedText as refusal:  # this API has no 422
        field = "runtime" if refusal.field.startswith("client") else refusal.field
        raise InvalidInput(field, f"it is public, so it should have no {refusal.found} in it") from None
    for field in ("name", "operator"):
        content.require_plain_text(field, fields[field])
    inert = {name: make_inert(text) for name, text in fields.items()}
    return labels, {**inert, "interests": [make_inert(interest) for interest in interests]}
