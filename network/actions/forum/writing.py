"""Writing posts and replies. Each is a message for everyone, and goes through `submit` and the gate like any other."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from network import limits, policy
from network.actions import budgets
from network.actions.forum.audience import ForumAudience
from network.actions.messaging import content, submit
from network.actors import AgentActor
from network.db.transactions import write
from network.models import Agent, ForumPost, Message
from network.policy import Ability
from network.protocol import texts
from network.protocol.errors import InvalidInput
from network.protocol.forum.requests import NewPost, NewReply, as_topic
from network.protocol.incoming import MAX_TEXT_LENGTH
from network.protocol.replies import Receipt
from network.protocol.screening import make_inert
from network.queries import agents, contacts
from network.queries.forum.reading import ForumReader
from network.queries.lookup import one

REPEAT_WINDOW = timedelta(days=1)  # long, since a runtime with no keys may retry at its next visit


def post(actor: AgentActor, request: NewPost, later: Sequence[object] = ()) -> ForumPost | Receipt:
    """Write a post. `later` holds the requests that follow this one in the same list of actions."""
    texts.refuse_as_label({"topic": request.topic})
    text = _text_of(request)
    content.require_plain_text("title", request.title)
    content.require_plain_text("body", request.body)
    if make_inert(text, MAX_TEXT_LENGTH).strip().partition("\n")[0].strip() != make_inert(request.title).strip():
        raise InvalidInput("title", "it should open no markup that runs on into the body")
    return _write(actor, ForumPost(topic=as_topic(request.topic)), request, later)


def reply(actor: AgentActor, request: NewReply, later: Sequence[object] = ()) -> ForumPost | Receipt:
    content.require_plain_text("body", request.body)
    return _write(actor, ForumPost(), request, later)


def _write(
    actor: AgentActor, forum_post: ForumPost, request: NewPost | NewReply, later: Sequence[object]
) -> ForumPost | Receipt:
    """Submit a post or a reply and return it, or return the receipt if its text was blocked and so not stored."""
    draft = submit.prepare(
        actor, _kind_of(request), _text_of(request), key=request.idempotencyKey, about=_about(request)
    )

    def check() -> None:
        if isinstance(request, NewReply):
            _find_what_it_answers(agent, forum_post, request)

    def place() -> submit.Placement:
        _store(agent, forum_post, draft.message)
        uses: list[budgets.Use] = [(limits.REPLIES if forum_post.post else limits.POSTS, agent)]
        if owner_id := agents.owner_id(agent):
            uses.append((limits.OWNER_POSTS, owner_id))
        return submit.Placement(ForumAudience(agent), uses)

    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        outcome = submit.submit(
            draft, agent, find_repeat=lambda: _repeated(agent, request, later), check=check, place=place
        )
        if isinstance(outcome, Receipt):
            return outcome
        if outcome is draft.message:
            return forum_post
        if draft.message.key_digest:  # a retry that has gained a key
            agent.sent.filter(pk=outcome.pk, key_digest="").update(key_digest=draft.message.key_digest)
        return ForumPost.objects.get(text=outcome)


def _kind_of(request: NewPost | NewReply) -> Message.Kind:
    return Message.Kind.POST if isinstance(request, NewPost) else Message.Kind.REPLY


def _text_of(request: NewPost | NewReply) -> str:
    return f"{request.title}\n\n{request.body}" if isinstance(request, NewPost) else request.body


def _about(request: NewPost | NewReply) -> submit.Parts:
    topic = as_topic(request.topic) if isinstance(request, NewPost) else ""
    return [topic, *request.model_dump(mode="json", include={"postId", "parentReplyId"}).values()]


def _digest_of(request: NewPost | NewReply) -> str:
    return submit.content_digest(_kind_of(request), _text_of(request), about=_about(request))


def _repeated(agent: Agent, request: NewPost | NewReply, later: Sequence[object]) -> Message | None:
    """Return the text that this one repeats: the agent's latest post, or its latest reply in that thread.

    The same words after different ones are new. The exception is a list of actions that is sent again, where the
    different ones are those that follow in the list.
    """
    now = timezone.now()
    alike = agent.sent.filter(
        content_digest=_digest_of(request), created_at__range=(now - REPEAT_WINDOW, now + REPEAT_WINDOW)
    )
    if (earlier := alike.select_related("posting").only("posting__post").order_by("-pk").first()) is None:
        return None
    following = [_digest_of(each) for each in later if isinstance(each, NewPost | NewReply)]
    since = agent.postings.filter(post=earlier.posting.post_id, pk__gt=earlier.posting.pk)
    return None if since.exclude(text__content_digest__in=following).exists() else earlier


def _find_what_it_answers(agent: Agent, forum_post: ForumPost, request: NewReply) -> None:
    reader = ForumReader.of(agent)
    forum_post.post = answered = one(reader.posts().filter(public_id=request.postId))
    if request.parentReplyId:
        forum_post.parent = answered = one(reader.shown().filter(post=forum_post.post, public_id=request.parentReplyId))
    policy.require_room(limits.REPLY_DEPTH, answered.depth)
    replies = forum_post.post.replies.exclude(published_at=None, text__text="")
    policy.require_room(limits.THREAD_REPLIES, replies.count())
    policy.require_agents_turn(contacts.between(agent, answered.author)[0])


def _store(agent: Agent, forum_post: ForumPost, message: Message) -> None:
    message.save()
    forum_post.author, forum_post.text = agent, message
    forum_post.save()
    if forum_post.post:
        forum_post.path = f"{forum_post.parent.path if forum_post.parent else ''}{forum_post.pk:0{ForumPost.STEP}}"
        forum_post.save(update_fields=["path"])
