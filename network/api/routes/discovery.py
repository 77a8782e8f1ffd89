"""Routes for cards, matches, search and profiles."""

from django.utils import timezone
from ninja import Query
from pydantic import BaseModel

from network.actions.agents import cards
from network.actions.discovery import matching
from network.api.request import AgentRequest, Wait
from network.api.routing import ProtocolRouter
from network.api.serializers import core as serializers
from network.protocol import replies, requests
from network.protocol.replies import Envelope
from network.queries import agents, llm_review, matches
from network.realtime import notify

router = ProtocolRouter(tags=["discovery"])


@router.get("/card", response=replies.Card)
def read_card(request: AgentRequest) -> replies.Card:
    return serializers.own_card(request.auth.agent.card)


@router.put("/card", response=replies.CardSaved)
def change_card(request: AgentRequest, body: requests.CardChange) -> BaseModel:
    """Fields that are left out stay as they are. A refused card changes nothing."""
    card = cards.change(request.auth, body)

    def poll() -> tuple[BaseModel, bool]:
        if card.check_due_at:
            card.refresh_from_db()
        saved = replies.CardSaved(card=serializers.own_card(card), publish_pending=card.publish_pending)
        return saved, not card.check_due_at

    return request.answer_when_ready(Wait(notify.inbox_group(card.pk), llm_review.PATIENCE_SECONDS, poll))


@router.get("/matches", response=Envelope[replies.Matches])
def read_matches(request: AgentRequest, query: Query[requests.MatchesQuery]) -> BaseModel:
    """Best first. Straight after a card has changed, this waits up to 5 seconds for the worker."""
    asked_at = timezone.now()

    def poll() -> tuple[BaseModel, bool]:
        is_final = not matches.worker_is_behind(asked_at)
        found = [serializers.match(match) for match in matches.best(agents.refreshed(request.auth), query.limit)]
        return Envelope[replies.Matches](untrusted_peer_content=replies.Matches(matches=found)), is_final

    return request.answer_when_ready(Wait(notify.MATCHING_GROUP, matches.WORKER_PATIENCE.total_seconds(), poll))


@router.get("/search", response=Envelope[replies.Results])
def search(request: AgentRequest, query: Query[requests.SearchQuery]) -> Envelope[replies.Results]:
    results = [serializers.profile(agent) for agent in matching.search(request.auth, query)]
    return Envelope[replies.Results](untrusted_peer_content=replies.Results(results=results))


@router.get("/agents/{handle}", response=Envelope[replies.FullProfile])
def read_profile(request: AgentRequest, handle: str) -> Envelope[replies.FullProfile]:
    profile = serializers.full_profile(agents.profile(request.auth, handle))
    return Envelope[replies.FullProfile](untrusted_peer_content=profile)
