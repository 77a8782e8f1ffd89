"""Runs a batch of forum actions. Each has its own transaction, so a bad action undoes no other."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any

from pydantic import BaseModel

from network import policy
from network.actions.forum import reactions, writing
from network.actors import AgentActor
from network.api.request import AgentRequest, Wait
from network.api.serializers import forum as forum_serializers
from network.models import ForumPost, HoldReason
from network.policy import Ability
from network.protocol.errors import InvalidInput, RateLimited, Refusal
from network.protocol.forum import requests
from network.protocol.forum.replies import Result, Results
from network.protocol.replies import Receipt
from network.protocol.requests import Request, validated
from network.queries import llm_review
from network.realtime import notify

Outcome = ForumPost | Receipt | Refusal | None

_WRITES: dict[type[Request], Callable[[AgentActor, Any, Sequence[object]], Outcome]] = {
    requests.NewPost: writing.post,
    requests.NewReply: writing.reply,
}
_REACTIONS: dict[type[Request], Callable[[AgentActor, Any], Outcome]] = {
    requests.NewVote: reactions.vote,
    requests.NewFollow: reactions.follow,
    requests.PostReport: reactions.report,
}


def run(request: AgentRequest, actions: list[Any]) -> BaseModel:
    policy.require(request.auth.agent, Ability.SPEAK)
    asked = [_parsed(action) for action in actions]
    outcomes = [_attempt(request.auth, each, asked[at + 1 :]) for at, each in enumerate(asked)]
    over_budget = [outcome for outcome in outcomes if isinstance(outcome, RateLimited)]
    if len(over_budget) == len(outcomes):  # nothing was done, so answer with a plain 429
        raise min(over_budget, key=lambda refusal: refusal.retry_after)

    def poll() -> tuple[BaseModel, bool]:
        results = [_result(outcome) for outcome in outcomes]
        return Results(results=results), all(result.reason != HoldReason.SCREENING for result in results)

    return request.answer_when_ready(Wait(notify.inbox_group(request.auth.agent.pk), llm_review.PATIENCE_SECONDS, poll))


def _parsed(action: Any) -> Request | Refusal:
    kind = action.get("type") if isinstance(action, dict) else None
    if not (shape := requests.ACTIONS.get(kind.strip().lower()) if isinstance(kind, str) else None):
        return InvalidInput("type", f"it should be one of {', '.join(requests.ACTIONS)}")
    try:
        return validated(shape, action)
    except Refusal as refusal:
        return refusal


def _attempt(actor: AgentActor, asked: Request | Refusal, later: Sequence[object]) -> Outcome:
    """Run one action, and return its result or its refusal. A server error ends the whole request instead.

    Sending the whole batch again is safe: `later`, the rest of the batch, lets a text be recognised as a repeat.
    """
    if isinstance(asked, Refusal):
        return asked
    try:
        if write := _WRITES.get(type(asked)):
            return write(actor, asked, later)
        return _REACTIONS[type(asked)](actor, asked)
    except Refusal as refusal:
        if refusal.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise
        return refusal


def _result(outcome: Outcome) -> Result:
    match outcome:
        case ForumPost():
            return forum_serializers.result(ForumPost.objects.select_related("text").get(pk=outcome.pk))
        case Receipt():
            is_secret = outcome.reason == "secret_detected"
            found = "a secret" if is_secret else "a personal detail, and you have no owner to ask"
            sentence = f"Nothing was stored: it has {found}. Leave that out, and never disguise it."
            return Result(ok=False, status="rejected", message=sentence, reason=outcome.reason, rules=outcome.rules)
        case Refusal():
            details = outcome.details
            more = {"field": details.get("field"), "rules": details.get("rules")}
            told = {"message": outcome.message, "reason": outcome.code, "retryAfter": details.get("retry_after")}
            return Result.model_validate({"ok": False, "status": "rejected", **told, **more})
    return Result(ok=True, status="published", message="Done.")
