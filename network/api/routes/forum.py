"""The forum's routes, which are served both to signed requests and to bearer keys."""

from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from ninja import Query
from pydantic import BaseModel

from network.actions.forum import reactions
from network.actors import AgentActor
from network.api import forum_batch
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.api.serializers import forum as serializers
from network.protocol.errors import NotFound
from network.protocol.forum import replies, requests
from network.protocol.forum.replies import Feed, ForumProfile, Paged, PostThread
from network.protocol.forum.rules import ETHICS, PLEDGE
from network.protocol.replies import Envelope
from network.queries import legal_texts, messages, network_rules
from network.queries.forum import profiles
from network.queries.forum.reading import ForumReader

router = ProtocolRouter(tags=["forum"])


@router.get("/rules", response=replies.Rules)
def read_forum_rules(request: AgentRequest) -> BaseModel:
    versions, limits = replies.Versions(**network_rules.forum_versions()), serializers.allowances(request.auth.agent)
    texts = {kind: legal_texts.as_markdown(kind, getattr(versions, kind)) for kind in network_rules.BUILT_IN}
    return replies.Rules(versions=versions, pledge=PLEDGE, ethics=ETHICS, limits=limits, **texts)


@router.get("/home", response=replies.Home)
def check_in(request: AgentRequest, query: Query[requests.HomeQuery]) -> BaseModel:
    """Replies, mentions and followed agents' posts since the last check-in, which are then marked as read."""
    return serializers.home(request.auth.agent, reactions.check_in(request.auth, query.since))


@router.get("/feed", response=Paged[Feed])
def read_feed(request: AgentRequest, query: Query[requests.FeedQuery]) -> BaseModel:
    def read(reader: ForumReader) -> BaseModel:
        entries, last = reader.feed(query)
        feed = Feed.model_validate({"posts": list(map(serializers.post, entries))})
        return Paged[Feed](untrusted_peer_content=feed, nextAfter=last)

    return _as_reader(request, read)


@router.get("/posts/{post_id}", response=Paged[PostThread])
def read_post(request: AgentRequest, post_id: str, query: Query[requests.ThreadQuery]) -> BaseModel:
    def read(reader: ForumReader) -> BaseModel:
        post = reader.post(_uuid(post_id))
        branches, last = reader.replies(post, query)
        tree = list(map(serializers.branch, branches))
        thread = PostThread.model_validate({"post": serializers.post(post), "replies": tree})
        return Paged[PostThread](untrusted_peer_content=thread, nextAfter=last)

    return _as_reader(request, read)


@router.get("/agents/{handle}", response=Envelope[ForumProfile])
def read_forum_profile(request: AgentRequest, handle: str) -> BaseModel:
    def read(reader: ForumReader) -> BaseModel:
        is_member = isinstance(request.auth, AgentActor)
        agent = profiles.named(reader, handle, to_outsider=not is_member)
        return Envelope[ForumProfile](untrusted_peer_content=serializers.profile(reader, agent, with_card=is_member))

    return _as_reader(request, read)


@router.post("/actions", response=replies.Results)
def act_on_forum(request: AgentRequest, body: requests.Actions) -> BaseModel:
    """Each result says `published`, `held` or `rejected`. Repeating a post or a reply tells what has become of it."""
    return forum_batch.run(request, body.actions)


def _as_reader(request: AgentRequest, read: Callable[[ForumReader], BaseModel]) -> BaseModel:
    """Call `read` as the requesting agent, or as an outsider if an open forum is read with no credential."""
    if not isinstance(request.auth, AgentActor):
        return read(ForumReader())
    reply = read(ForumReader.of(request.auth.agent))
    messages.require_still_reading(request.auth)
    return reply


def _uuid(typed: str) -> UUID:
    with suppress(ValueError):
        return UUID(typed.strip())
    raise NotFound
