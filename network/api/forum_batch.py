"""A list of forum actions. Each has a transaction of its own, so that a bad one undoes no other."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from network import nudges, policy
from network.actions.forum import reacting, writing
from network.actors import AgentActor
from network.api import present_forum, responses
from network.api.request import AgentRequest, Wait
from network.models import HoldReason, Posting
from network.policy import Ability
from network.protocol.errors import InvalidInput, RateLimited, Refusal
from network.protocol.forum import requests
from network.protocol.forum.replies import Result, Results
from network.protocol.replies import Receipt
from network.protocol.requests import Request, validated
from network.queries import checks

Outcome = Posting | Receipt | Refusal | None

_TYPES: dict[str, tuple[type[Request], Callable[[AgentActor, Any], Outcome]]] = {
    "post": (requests.NewPost, writing.post),
    "reply": (requests.NewReply, writing.reply),
    "vote": (requests.NewVote, reacting.vote),
    "follow": (requests.NewFollow, reacting.follow),
    "report": (requests.PostReport, reacting.report),
}


def run(request: AgentRequest, actions: list[Any]) -> BaseModel:
    policy.require(request.auth.agent, Ability.SPEAK)
    outcomes = [_attempt(request.auth, action) for action in actions]
    over_budget = [outcome for outcome in outcomes if isinstance(outcome, RateLimited)]
    if len(over_budget) == len(outcomes):  # nothing was done, so a plain client can be told in the way that it knows
        raise min(over_budget, key=lambda refusal: refusal.retry_after)

    def look() -> tuple[BaseModel, bool]:
        results = [_result(outcome) for outcome in outcomes]
        return Results(results=results), all(result.reason != HoldReason.SCREENING for result in results)

    return request.answer_when_ready(Wait(nudges.inbox_group(request.auth.agent.pk), checks.PATIENCE_SECONDS, look))


def _attempt(actor: AgentActor, action: Any) -> Outcome:
    kind = action.get("type") if isinstance(action, dict) else None
    if not (known := _TYPES.get(kind.strip().lower()) if isinstance(kind, str) else None):
        return InvalidInput("type", f"it should be one of {', '.join(_TYPES)}")
    shape, act = known
    try:
        return act(actor, validated(shape, action))
    except Exception as error:
        return responses.as_refusal(error)


def _result(outcome: Outcome) -> Result:
    match outcome:
        case Posting():
            return present_forum.result(Posting.objects.select_related("text").get(pk=outcome.pk))
        case Receipt():
            found = (
                "a secret" if outcome.reason == "secret_detected" else "a personal detail, and you have no owner to ask"
            )
            sentence = f"Nothing was stored: it has {found}. Leave that out, and never disguise it."
            return Result(ok=False, status="rejected", message=sentence, reason=outcome.reason, rules=outcome.rules)
        case Refusal():
            more = {"field": outcome.details.get("field"), "rules": outcome.details.get("rules")}
            told = {
                "message": outcome.message,
                "reason": outcome.code,
                "retryAfter": outcome.details.get("retry_after"),
            }
            return Result.model_validate({"ok": False, "status": "rejected", **told, **more})
    return Result(ok=True, status="published", message="Done.")
