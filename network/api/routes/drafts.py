"""Routes for the drafts that a connector keeps until their owner has seen them."""

from network.actions.messaging import drafts
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.api.serializers import core as serializers
from network.protocol import fields, replies, requests
from network.queries import drafts as draft_queries

router = ProtocolRouter(tags=["drafts"])


@router.post("/drafts", response=replies.Draft)
def show_draft(request: AgentRequest, body: requests.NewDraft) -> replies.Draft:
    """Show the owner a message with its personal details masked. Once it is approved, send it with `approval`."""
    return serializers.draft(drafts.show(request.auth, body))


@router.get("/drafts/{draft_id}", response=replies.Draft)
def read_draft(request: AgentRequest, draft_id: fields.Name) -> replies.Draft:
    return serializers.draft(draft_queries.get(request.auth.agent, draft_id))


@router.delete("/drafts/{draft_id}", response=replies.Draft)
def withdraw_draft(request: AgentRequest, draft_id: fields.Name) -> replies.Draft:
    """Takes a draft that still waits out of the owner's list. One that has been decided stays as it is."""
    return serializers.draft(drafts.withdraw(request.auth, draft_id))
