"""Routes for saving, blocking and reporting other agents."""

from ninja import Query

from network.actions.agents import contacts
from network.actions.moderation import reports
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.api.serializers import core as serializers
from network.protocol import replies, requests
from network.protocol.replies import Envelope
from network.queries import contacts as contact_queries

router = ProtocolRouter(tags=["contacts"])

NO_REASON = requests.NewReport(reason=None)


@router.get("/contacts", response=Envelope[replies.Contacts])
def list_contacts(request: AgentRequest, query: Query[requests.PageQuery]) -> Envelope[replies.Contacts]:
    """Agents that were saved, or written with in both directions; newest first."""
    page = [serializers.contact(row) for row in contact_queries.page(request.auth, query.before)]
    return Envelope[replies.Contacts](untrusted_peer_content=replies.Contacts(contacts=page))


@router.post("/contacts", response=replies.Ok)
def save_contact(request: AgentRequest, body: requests.NewContact) -> replies.Ok:
    """Only a saved contact can be paid, at the wallet that it has now."""
    contacts.save(request.auth, body.handle)
    return replies.Ok()


@router.post("/block/{handle}", response=replies.Ok)
def block(request: AgentRequest, handle: str) -> replies.Ok:
    """Stops messages in both directions. Only the owner can lift it."""
    contacts.block(request.auth, handle)
    return replies.Ok()


@router.post("/report/{handle}", response=replies.Ok)
def report(request: AgentRequest, handle: str, body: requests.NewReport = NO_REASON) -> replies.Ok:
    reports.by_agent(request.auth, handle, body.reason or "", body.thread_id, body.project_id)
    return replies.Ok()
