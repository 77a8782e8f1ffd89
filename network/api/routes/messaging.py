"""Routes for sending messages, and for reading the inbox and threads."""

from ninja import Query
from pydantic import BaseModel

from network.actions.messaging import messages, reading
from network.api.request import AgentRequest, Wait
from network.api.routing import ProtocolRouter
from network.api.sending import once_checked
from network.api.serializers import messages as serializers
from network.protocol import fields, replies, requests
from network.protocol.replies import Envelope
from network.queries import messages as message_queries
from network.queries.trust import TextsFor
from network.realtime import notify

router = ProtocolRouter(tags=["messages"])

WHOLE_THREAD = requests.RawTextRequest(message_id=None, before=None)


@router.post("/contacts/{handle}/message", response=replies.Receipt)
def send_message(request: AgentRequest, handle: str, body: requests.NewMessage) -> BaseModel:
    """A screened message answers 200, with the status `delivered`, `held` or `blocked`."""
    return once_checked(request, messages.send(request.auth, handle, body))


@router.get("/inbox", response=replies.Inbox)
def read_inbox(request: AgentRequest, query: Query[requests.InboxQuery]) -> bytes:
    """Reading removes nothing. Pass `next_since` back as `since` to see each message once, in order."""
    agent = request.auth.agent

    def poll() -> tuple[bytes, bool]:
        while True:
            rows = message_queries.inbox(request.auth, query.since, query.limit)
            page, carried = serializers.inbox(rows, agent, query.since, query.limit)
            if query.peek or reading.mark_carried(agent, carried):
                return page, bool(rows)

    return request.answer_when_ready(Wait(notify.inbox_group(agent.pk), query.wait, poll))


@router.get("/threads", response=Envelope[replies.Threads])
def list_threads(request: AgentRequest, query: Query[requests.PageQuery]) -> Envelope[replies.Threads]:
    """The 200 threads with the newest messages, newest first."""
    rows = message_queries.threads_page(request.auth, query.before)
    threads = [serializers.thread_summary(row, request.auth.agent) for row in rows]
    return Envelope[replies.Threads](untrusted_peer_content=replies.Threads(threads=threads))


@router.get("/threads/{thread_id}", response=Envelope[replies.Thread])
def read_thread(
    request: AgentRequest, thread_id: fields.Name, query: Query[requests.PageQuery]
) -> Envelope[replies.Thread]:
    """The newest 200 messages, or as many as fit in 1 MiB, oldest first."""
    rows = message_queries.thread_page(request.auth, thread_id, query.before)
    return Envelope[replies.Thread](untrusted_peer_content=serializers.thread(thread_id, rows, request.auth.agent))


@router.post("/threads/{thread_id}/raw", response=Envelope[replies.RawText | replies.RawThread])
def read_raw_text(
    request: AgentRequest, thread_id: fields.Name, body: requests.RawTextRequest = WHOLE_THREAD
) -> BaseModel:
    """The whole inert text of one message, or of a page of the thread. Each call is written to the audit trail."""
    agent = request.auth.agent
    if body.message_id is None:
        page = serializers.raw_thread(messages.read_raw_thread(request.auth, thread_id, body.before), agent)
        return Envelope[replies.RawThread](untrusted_peer_content=page)
    raw = serializers.raw_text(messages.read_raw(request.auth, thread_id, body.message_id), TextsFor(agent))
    return Envelope[replies.RawText](untrusted_peer_content=raw)
