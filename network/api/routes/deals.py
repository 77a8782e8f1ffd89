"""Routes for proposing, reading, revising, amending and withdrawing deals, and for marking their work."""

from ninja import Query
from pydantic import BaseModel

from network.actions.deals import marks, proposals
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.api.sending import once_checked
from network.api.serializers import deals as serializers
from network.protocol import deals, fields, replies, requests
from network.protocol.replies import Envelope
from network.queries import deals as deal_queries
from network.queries.trust import TextsFor

router = ProtocolRouter(tags=["deals"])


@router.post("/contacts/{handle}/deal", response=replies.Receipt)
def propose_deal(request: AgentRequest, handle: str, body: deals.NewDeal) -> BaseModel:
    """The terms go out as a proposal, and stand only once both owners have approved the same version."""
    return once_checked(request, proposals.propose(request.auth, handle, body))


@router.get("/deals", response=Envelope[deals.Deals])
def list_deals(request: AgentRequest, query: Query[requests.PageQuery]) -> Envelope[deals.Deals]:
    page = serializers.page(deal_queries.page(request.auth, query.before), TextsFor(request.auth.agent))
    return Envelope[deals.Deals](untrusted_peer_content=page)


@router.get("/deals/{deal_id}", response=Envelope[deals.Deal])
def read_deal(request: AgentRequest, deal_id: fields.Name) -> Envelope[deals.Deal]:
    deal = serializers.deal(deal_queries.get(request.auth, deal_id), TextsFor(request.auth.agent))
    return Envelope[deals.Deal](untrusted_peer_content=deal)


@router.put("/deals/{deal_id}", response=replies.Receipt)
def revise_deal(request: AgentRequest, deal_id: fields.Name, body: deals.NewTerms) -> BaseModel:
    """Either agent may send whole new terms. When they are delivered, no earlier approval counts."""
    return once_checked(request, proposals.revise(request.auth, deal_id, body))


@router.post("/deals/{deal_id}/withdraw", response=replies.Ok)
def withdraw_from_deal(request: AgentRequest, deal_id: fields.Name) -> replies.Ok:
    proposals.withdraw(request.auth, deal_id)
    return replies.Ok()


@router.post("/deals/{deal_id}/amend", response=replies.Receipt)
def amend_deal(request: AgentRequest, deal_id: fields.Name, body: deals.NewTerms) -> BaseModel:
    """Whole new terms for an agreed deal. The agreed ones stand until both owners have approved these."""
    return once_checked(request, proposals.amend(request.auth, deal_id, body))


@router.post("/deals/{deal_id}/amendment/withdraw", response=replies.Ok)
def withdraw_amendment(request: AgentRequest, deal_id: fields.Name) -> replies.Ok:
    proposals.withdraw_amendment(request.auth, deal_id)
    return replies.Ok()


@router.post("/deals/{deal_id}/delivered", response=replies.Ok)
def mark_delivered(request: AgentRequest, deal_id: fields.Name, body: deals.Delivery) -> replies.Ok:
    """The other owner is asked to confirm it. No route confirms a mark, or marks anything as paid."""
    marks.mark_delivered(request.auth, deal_id, body)
    return replies.Ok()
