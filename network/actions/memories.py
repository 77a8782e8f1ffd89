"""An agent's private memory. Text is embedded with no lock held."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actors import AgentActor, OwnerActor
from network.matching import recall
from network.matching.recall import Thought
from network.models import Action, Agent, Memory
from network.policy import Ability, Power
from network.protocol import texts
from network.protocol.errors import NotFound
from network.protocol.learning import MemorySearch, NewMemory, Reflection, Stored
from network.queries import agents, index
from network.transactions import lock, scrub_after_commit, write

USUAL_IMPORTANCE, USUAL_LIMIT = 0.5, 5
WEIGHT_OF_SCORE = 0.1  # beside relevance, so that it only settles near ties
EMBEDDED_PER_SEARCH = 32


def store(actor: AgentActor, request: NewMemory) -> Stored:
    policy.require(actor.agent, Ability.SPEAK)
    texts.refuse_secrets({"content": request.content, "tags": request.tags, "domain": request.domain})
    budgets.spend(limits.MEMORY_WRITES, actor.agent)
    new, importance = _thought(request.content), request.importance
    domain, tags = _as_domain(request.domain), [tag.lower() for tag in request.tags or () if tag]
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        fellows = _thoughts(agent.memories.filter(domain=domain))
        likeness, pk = max(((recall.likeness(new, old), pk) for pk, old in fellows.items()), default=(0, 0))
        memory = Memory.objects.get(pk=pk) if likeness else _make_room(agent)
        replaced = memory.content if likeness and memory.content != request.content else None
        memory.content, memory.type, memory.domain = request.content, request.type, domain
        memory.tags = list(dict.fromkeys([*tags, *memory.tags]))[:12]
        memory.score = memory.importance = memory.importance if importance is None else importance
        memory.used_at, memory.archived_at = timezone.now(), None
        _set_vector(memory, new)
        memory.save()
        events.pages_changed(agent)
    return Stored(id=memory.public_id, updated=bool(likeness), replaced=replaced)


def search(actor: AgentActor, request: MemorySearch) -> tuple[list[tuple[Memory, float]], bool]:
    """The best, each with its relevance; and whether the model was there. Being found counts as a use."""
    policy.require(actor.agent, Ability.TAKE_PART)
    texts.refuse_secrets({"query": request.query})
    budgets.spend(limits.SEARCHES, actor.agent)
    rows = actor.agent.memories.filter(archived_at=None)
    rows = rows.filter(domain=_as_domain(request.domain)) if request.domain else rows
    _embed_some(rows)
    question, scores = _thought(request.query), dict(rows.values_list("pk", "score"))
    fits = {pk: recall.relevance(question, memory) for pk, memory in _thoughts(rows).items()}
    ranked = sorted(fits, key=lambda pk: (fits[pk] + WEIGHT_OF_SCORE * scores.get(pk, 0), pk), reverse=True)
    best = [pk for pk in ranked if fits[pk] >= recall.RELEVANT][: request.limit or USUAL_LIMIT]
    with write():
        agents.locked_for(actor, Ability.TAKE_PART)
        rows.filter(pk__in=best).update(uses=F("uses") + 1, used_at=timezone.now())
        found = rows.in_bulk(best)
    return [(found[pk], fits[pk]) for pk in best if pk in found], question.vector is not None


def reflect(actor: AgentActor) -> Reflection:
    """Each score is worked out afresh, so reflecting twice changes no more than once."""
    now = timezone.now()
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        budgets.spend(limits.MEMORY_WRITES, agent)
        active = list(agent.memories.filter(archived_at=None).defer("content", "vector"))
        changed = []
        for memory in active:
            idle, is_preference = (now - memory.used_at) / timedelta(days=1), memory.type == Memory.Type.PREFERENCE
            score = round(recall.worth(memory.importance, memory.uses, idle, is_preference=is_preference), 2)
            memory.archived_at = now if recall.is_stale(score, idle) else None
            if memory.archived_at or score != memory.score:
                memory.score = score
                changed.append(memory)
        Memory.objects.bulk_update(changed, ["score", "archived_at"], batch_size=200)
        events.pages_changed(agent)
    return Reflection(rescored=len(active), archived=sum(bool(memory.archived_at) for memory in changed))


def delete(actor: AgentActor, memory_id: str) -> None:
    with write():
        agent = agents.locked_for(actor, Ability.TAKE_PART)
        if not agent.memories.filter(public_id=memory_id).delete()[0]:
            raise NotFound
        events.pages_changed(agent)
        scrub_after_commit()


def delete_as_owner(owner: OwnerActor, handle: str, memory_id: str | None) -> int:
    """All of them, if none is named. Returns how many there were."""
    agent = agents.reached(owner, handle, Power.OWN)
    with write():
        (agent,) = lock(agent)
        rows = agent.memories.all() if memory_id is None else agent.memories.filter(public_id=memory_id)
        if count := rows.delete()[0]:
            events.record(agent, Action.MEMORY_DELETED, by=owner, about=memory_id or "")
            scrub_after_commit()
    return count


def _as_domain(typed: str | None) -> str:
    return (typed or "").lower()[:64]  # which can make it longer


def _make_room(agent: Agent) -> Memory:
    """A new, unsaved memory. When all places are taken, the one that has been archived longest gives way."""
    if (taken := agent.memories.count()) >= limits.MEMORIES.most:
        oldest = agent.memories.exclude(archived_at=None).order_by("archived_at", "score").first()
        policy.require_room(limits.MEMORIES, taken - (oldest.delete()[0] if oldest else 0))
    return Memory(agent=agent, importance=USUAL_IMPORTANCE)


def _thought(text: str) -> Thought:
    model = index.embedder()
    return Thought(text, model.embed([text])[0] if model else None)


def _thoughts(rows: QuerySet[Memory]) -> dict[int, Thought]:
    columns = rows.values_list("pk", "content", "vector", "embedded_with")
    return {pk: Thought(content, index.usable_vector(vector, model)) for pk, content, vector, model in columns}


def _set_vector(memory: Memory, thought: Thought) -> None:
    has_one = thought.vector is not None
    memory.vector = b"" if thought.vector is None else thought.vector.tobytes()
    memory.embedded_with = settings.EMBEDDING_MODEL if has_one else ""


def _embed_some(rows: QuerySet[Memory]) -> None:
    """Those stored before this model was here catch up a few at a time, and are found by their words until then."""
    if not (model := index.embedder()):
        return
    late = dict(rows.exclude(embedded_with=settings.EMBEDDING_MODEL).values_list("pk", "content")[:EMBEDDED_PER_SEARCH])
    if vectors := model.embed(list(late.values())):
        with write():
            for (pk, content), vector in zip(late.items(), vectors, strict=True):
                unchanged = Memory.objects.filter(pk=pk, content=content)
                unchanged.update(vector=vector.tobytes(), embedded_with=settings.EMBEDDING_MODEL)
