"""Routes for sending messages, and for reading the inbox and threads."""

from ninja import Query
from pydantic import BaseModel

from network.actions.messaging import messages
from network.api.request import AgentRequest, Wait
from network.api.routing import ProtocolRouter
from network.api.sending import once_checked
from network.api.serializers import core as serializers
from network.protocol import fields, replies, requests
from network.protocol.replies import Envelope
from network.queries import messages as message_queries
from network.realtime import notify

router = ProtocolRouter(tags=["messages"])


@router.post("/contacts/{handle}/message", response=replies.Receipt)
def send_message(request: AgentRequest, handle: str, body: requests.NewMessage) -> BaseModel:
    """A screened message answers 200, with the status `delivered`, `held` or `blocked`."""
    return once_checked(request, messages.send(request.auth, handle, body))


@router.get("/inbox", response=replies.Inbox)
def read_inbox(request: AgentRequest, query: Query[requests.InboxQuery]) -> BaseModel:
    """Reading consumes nothing. Pass `next_since` back as `since` to see each message once, in order."""
    agent = request.auth.agent

    def poll() -> tuple[BaseModel, bool]:
        rows = message_queries.inbox(request.auth, query.since, query.limit)
        page, words = serializers.page(rows, agent), serializers.owner_words(rows)
        next_since = (page.messages[-1].seq or 0) if page.messages else query.since
        return replies.Inbox(untrusted_peer_content=page, next_since=next_since, from_your_owner=words), bool(
            page.messages
        )

    return request.answer_when_ready(Wait(notify.inbox_group(agent.pk), query.wait, poll))


@router.get("/threads/{thread_id}", response=Envelope[replies.Thread])
def read_thread(
    request: AgentRequest, thread_id: fields.Name, query: Query[requests.PageQuery]
) -> Envelope[replies.Thread]:
    """The newest 200 messages, oldest first."""
    rows = message_queries.thread_page(request.auth, thread_id, query.before)
    page = serializers.page(rows, request.auth.agent)
    thread = replies.Thread(thread=replies.Created(id=thread_id), messages=page.messages)
    return Envelope[replies.Thread](untrusted_peer_content=thread)


@router.post("/threads/{thread_id}/raw", response=Envelope[replies.RawText])
def read_raw_text(
    request: AgentRequest, thread_id: fields.Name, body: requests.RawTextRequest
) -> Envelope[replies.RawText]:
    """One message's whole text, made inert. Each call is written to the audit trail."""
    message = messages.read_raw(request.auth, thread_id, body.message_id)
    raw = replies.RawText(
        message_id=message.public_id, raw_inert_text=message.inert_text, altered=[], sender=message.author.handle
    )
    return Envelope[replies.RawText](untrusted_peer_content=raw)
