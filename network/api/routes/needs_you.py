"""Routes for an agent's questions to its owner."""

from ninja import Query

from network.actions.decisions import questions
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.api.serializers import core as serializers
from network.protocol import fields, replies, requests
from network.queries import decisions

router = ProtocolRouter(tags=["needs you"])


@router.post("/needs-you", response=replies.Created)
def ask_owner(request: AgentRequest, body: requests.NewQuestion) -> replies.Created:
    """The answer arrives in the inbox, as a notice."""
    return replies.Created(id=questions.ask(request.auth, body).public_id)


@router.get("/needs-you", response=list[replies.Question])
def list_open_questions(request: AgentRequest, query: Query[requests.PageQuery]) -> list[replies.Question]:
    return [serializers.question(row) for row in decisions.open_questions(request.auth, query.before)]


@router.post("/needs-you/{item_id}/resolve", response=replies.Ok)
def report_question_settled(request: AgentRequest, item_id: fields.Name, body: requests.Resolution) -> replies.Ok:
    """Closes the item on the agent's word. That grants nothing."""
    questions.report_settled(request.auth, item_id, body)
    return replies.Ok()
