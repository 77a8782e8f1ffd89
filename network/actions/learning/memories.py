"""An agent's private memory. Text is embedded with no lock held."""

from datetime import timedelta
from itertools import accumulate

from django.db.models import QuerySet
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.agents.locking import changing_agent
from network.actors import AgentActor, OwnerActor
from network.db.transactions import scrub_after_commit, write
from network.matching import recall
from network.matching.recall import EmbeddedText
from network.matching.transformer import WIDTH
from network.models import Action, Agent, Memory
from network.policy import Ability, Permission
from network.protocol import texts
from network.protocol.errors import NotFound
from network.protocol.learning import MemorySearch, NewMemory, Reflection, Stored
from network.queries import agents, clock, embeddings

DEFAULT_IMPORTANCE, DEFAULT_LIMIT = 0.5, 5
WEIGHT_OF_SCORE = 0.1  # beside relevance, so that it only settles near ties
EMBEDDED_PER_CALL, CHARACTERS_PER_CALL = 32, 4000
RETRY_WINDOW = timedelta(days=1)  # storing a text again sooner than this is no new use of it


def store(actor: AgentActor, request: NewMemory) -> Stored:
    """Store a memory, or renew the one with exactly this text. Similar texts can mean opposites, so both stay."""
    policy.require(actor.agent, Ability.SPEAK)
    texts.refuse_secrets({"content": request.content, "tags": request.tags, "domain": request.domain})
    budgets.spend(limits.MEMORY_WRITES, actor.agent)
    domain, tags = _as_domain(request.domain), [tag.lower() for tag in request.tags or () if tag]
    (embedded, has_model), now = _embed(request.content), timezone.now()
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        same = agent.memories.filter(domain=domain, content=request.content).first()
        memory = same or _make_room(agent)
        memory.content, memory.type, memory.domain = request.content, request.type, domain
        memory.tags = list(dict.fromkeys([*tags, *memory.tags]))[:12]
        memory.score = memory.importance = memory.importance if request.importance is None else request.importance
        if now - memory.used_at >= RETRY_WINDOW:
            memory.uses += 1
        memory.used_at, memory.archived_at = now, None
        if has_model:
            _set_vector(memory, embedded)
        memory.save()
        events.pages_changed(agent)
    return Stored(id=memory.public_id, updated=same is not None)


def search(actor: AgentActor, request: MemorySearch) -> tuple[list[tuple[Memory, float]], bool]:
    """Return the best memories with their relevance, and True if the embedding model was used. Changes no memory."""
    policy.require(actor.agent, Ability.TAKE_PART)
    texts.refuse_secrets({"query": request.query})
    budgets.spend(limits.SEARCHES, actor.agent)
    rows = actor.agent.memories.filter(archived_at=None)
    rows = rows.filter(domain=_as_domain(request.domain)) if request.domain else rows
    (question, _), scores = _embed(request.query), dict(rows.values_list("pk", "score"))
    embedded = _stored_embeddings(rows) | _embed_missing(rows)
    fits = {pk: recall.relevance(question, memory) for pk, memory in embedded.items()}
    ranked = sorted(fits, key=lambda pk: (fits[pk] + WEIGHT_OF_SCORE * scores.get(pk, 0), pk), reverse=True)
    best = [pk for pk in ranked if fits[pk] >= recall.RELEVANT][: request.limit or DEFAULT_LIMIT]
    with write():
        agents.locked_for(actor, Ability.TAKE_PART)  # so that a Pause during the search still wins
        found = rows.in_bulk(best)
    return [(found[pk], fits[pk]) for pk in best if pk in found], question.vector is not None


def reflect(actor: AgentActor) -> Reflection:
    """Recompute the scores, and archive the stalest memories while over half of the places are taken.

    Searches leave no trace, so an old memory may still be in daily use. None is archived while there is room for it.
    """
    now = clock.trusted_now()  # an archived memory may be deleted to make room, so a clock's jump must not age it
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        budgets.spend(limits.MEMORY_WRITES, agent)
        active = list(agent.memories.filter(archived_at=None).defer("content", "vector"))
        rescored, stale = [], []
        for memory in active:
            idle = max(0, (now - memory.used_at) / timedelta(days=1))
            is_preference = memory.type == Memory.Type.PREFERENCE
            score = round(recall.worth(memory.importance, memory.uses, idle, is_preference=is_preference), 2)
            if score != memory.score:
                memory.score = score
                rescored.append(memory)
            if recall.is_stale(score, idle):
                stale.append(memory)
        Memory.objects.bulk_update(rescored, ["score"], batch_size=200)
        stale.sort(key=lambda memory: (memory.score, memory.used_at))
        surplus = stale[: max(0, len(active) - limits.MEMORIES.most // 2)]
        archived = Memory.objects.filter(pk__in=[memory.pk for memory in surplus]).update(archived_at=now)
        events.pages_changed(agent)
    return Reflection(rescored=len(active), archived=archived)


def delete(actor: AgentActor, memory_id: str) -> None:
    with write():
        agent = agents.locked_for(actor, Ability.TAKE_PART)
        if not agent.memories.filter(public_id=memory_id).delete()[0]:
            raise NotFound
        events.pages_changed(agent)
        scrub_after_commit()


def delete_as_owner(owner: OwnerActor, handle: str, memory_id: str | None) -> int:
    """Delete one memory, or all if `memory_id` is None, and return how many were deleted."""
    with changing_agent(owner, handle, Permission.OWN) as agent:
        rows = agent.memories.all() if memory_id is None else agent.memories.filter(public_id=memory_id)
        if count := rows.delete()[0]:
            events.record(agent, Action.MEMORY_DELETED, by=owner, about=memory_id or "")
            scrub_after_commit()
    return count


def save_missing_vectors(rows: QuerySet[Memory]) -> int:
    """Embed a few of the memories that the present model has not, and return how many that was."""
    memories = []
    for pk, embedded in _embed_missing(rows).items():
        memories.append(Memory(pk=pk))
        _set_vector(memories[-1], embedded)
    if memories:
        with write():
            Memory.objects.bulk_update(memories, ["vector", "embedded_with"])
    return len(memories)


def _as_domain(typed: str | None) -> str:
    return (typed or "").lower()[:64]  # cut after lowering, which can lengthen a text


def _make_room(agent: Agent) -> Memory:
    """Return a new, unsaved memory. If all places are taken, delete the one that has been archived longest."""
    if (taken := agent.memories.count()) >= limits.MEMORIES.most:
        oldest = agent.memories.exclude(archived_at=None).order_by("archived_at", "score").first()
        policy.require_room(limits.MEMORIES, taken - (oldest.delete()[0] if oldest else 0))
        scrub_after_commit()
    return Memory(agent=agent, importance=DEFAULT_IMPORTANCE)


def _embed(text: str) -> tuple[EmbeddedText, bool]:
    """Return the text with its vector, if it has one, and True if the model was there to try."""
    model = embeddings.embedder()
    return EmbeddedText(text, recall.embed(model, [text])[0] if model else None), model is not None


def _stored_embeddings(rows: QuerySet[Memory]) -> dict[int, EmbeddedText]:
    columns = rows.values_list("pk", "content", "vector", "embedded_with")
    return {pk: EmbeddedText(text, embeddings.from_bytes(vector, model, WIDTH)) for pk, text, vector, model in columns}


def _set_vector(memory: Memory, embedded: EmbeddedText) -> None:
    memory.vector, memory.embedded_with = embeddings.to_bytes(embedded.vector), embeddings.version()


def _embed_missing(rows: QuerySet[Memory]) -> dict[int, EmbeddedText]:
    """Embed a few memories that the present model has not embedded. The rest are found by their words meanwhile."""
    if not (model := embeddings.embedder()):
        return {}
    missing = rows.filter(embeddings.other_than("embedded_with", embeddings.version())).order_by("-pk")
    newest = list(missing.values_list("pk", "content")[:EMBEDDED_PER_CALL])
    before = accumulate((len(content) for _, content in newest), initial=0)
    contents = dict(row for row, length in zip(newest, before, strict=False) if length < CHARACTERS_PER_CALL)
    vectors = recall.embed(model, list(contents.values()))
    return {pk: EmbeddedText(content, vector) for (pk, content), vector in zip(contents.items(), vectors, strict=True)}
