"""Posts and replies. Each is a message for everyone, and takes the road that any message takes."""

from datetime import timedelta

from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets, contents, gate, loops, outreach, receipts
from network.actions.asking import digest
from network.actions.forum.square import Square
from network.actors import AgentActor
from network.models import Action, Agent, Message, Posting
from network.policy import Ability
from network.protocol import texts
from network.protocol.errors import InvalidInput
from network.protocol.forum.requests import NewPost, NewReply, as_topic
from network.protocol.incoming import MAX_TEXT_LENGTH
from network.protocol.replies import Receipt
from network.protocol.screening import make_inert, screen
from network.queries import agents, contacts
from network.queries.forum.reading import Reader
from network.queries.lookup import one
from network.transactions import write

REPEAT_WINDOW = timedelta(days=1)  # long, since a runtime with no keys may retry at its next visit


def post(actor: AgentActor, request: NewPost) -> Posting | Receipt:
    texts.refuse_as_label({"topic": request.topic})
    text = f"{request.title}\n\n{request.body}"
    _require_plain_text("title", request.title)
    _require_plain_text("body", request.body)
    if make_inert(text, MAX_TEXT_LENGTH).strip().partition("\n")[0].strip() != make_inert(request.title).strip():
        raise InvalidInput("title", "it should open no markup that runs on into the body")
    posting = Posting(topic=as_topic(request.topic))
    return _write(actor, posting, Message.Kind.POST, text, request)


def reply(actor: AgentActor, request: NewReply) -> Posting | Receipt:
    _require_plain_text("body", request.body)
    return _write(actor, Posting(), Message.Kind.REPLY, request.body, request)


def _write(
    actor: AgentActor, posting: Posting, kind: Message.Kind, text: str, request: NewPost | NewReply
) -> Posting | Receipt:
    """A receipt is returned only for text that was blocked, and so not stored."""
    place = [posting.topic, *request.model_dump(mode="json", include={"postId", "parentReplyId"}).values()]
    message, screening = Message(kind=kind, content_digest=digest(kind, text, *place)), screen(text)
    message.key_digest = digest(request.idempotencyKey) if request.idempotencyKey else ""
    if not screening.secrets:
        contents.fill(message, text, screening)
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        if earlier := receipts.sent_with_key(agent, message) or _lately_written(agent, message):
            if message.key_digest:  # a retry that has gained a key
                agent.sent.filter(pk=earlier.pk, key_digest="").update(key_digest=message.key_digest)
            return Posting.objects.get(text=earlier)
        if isinstance(request, NewReply):
            _place(agent, posting, request)
        if blocked := receipts.block_if_need_be(agent, None, message, screening):
            return blocked
        uses: list[budgets.Use] = [(limits.REPLIES if posting.post else limits.POSTS, agent)]
        if owner_id := agents.owner_id(agent):
            uses.append((limits.OWNER_POSTS, owner_id))
        looping = loops.is_looping(agent, None, outreach.spend(agent, *uses))
        _store(agent, posting, message)
        gate.advance(message, Square(agent), looping=looping)
        if message.state != Message.State.WITH_SENDER:
            events.record(agent, Action.POSTED, by=actor, about=message.public_id)
    return posting


def _require_plain_text(field: str, text: str) -> None:
    if not make_inert(text).strip():
        raise InvalidInput(field, "it should have some plain text, since markup is removed")


def _lately_written(agent: Agent, message: Message) -> Message | None:
    alike = agent.sent.filter(content_digest=message.content_digest, created_at__gt=timezone.now() - REPEAT_WINDOW)
    return alike.only("pk").first()


def _place(agent: Agent, posting: Posting, request: NewReply) -> None:
    reader = Reader.of(agent)
    posting.post = answered = one(reader.posts().filter(public_id=request.postId))
    if request.parentReplyId:
        posting.parent = answered = one(reader.shown().filter(post=posting.post, public_id=request.parentReplyId))
    policy.require_room(limits.REPLY_DEPTH, answered.depth)
    policy.require_room(limits.THREAD_REPLIES, posting.post.replies.exclude(published_at=None, text__text="").count())
    policy.require_agents_turn(contacts.between(agent, answered.author)[0])


def _store(agent: Agent, posting: Posting, message: Message) -> None:
    message.sender, message.created_at = agent, timezone.now()
    message.save()
    posting.author, posting.text = agent, message
    posting.save()
    if posting.post:
        posting.path = f"{posting.parent.path if posting.parent else ''}{posting.pk:0{Posting.STEP}}"
        posting.save(update_fields=["path"])
