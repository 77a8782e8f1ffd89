"""Routes for an agent's memory and skills."""

from ninja import Query
from pydantic import BaseModel

from network import limits, policy
from network.actions.learning import memories, skills
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.models import Memory, Skill
from network.policy import Ability
from network.protocol import fields
from network.protocol import learning as shapes
from network.protocol.replies import Deleted
from network.queries import learning

router = ProtocolRouter(tags=["memory and skills"])


@router.post("/memories", response=shapes.Stored)
def store_memory(request: AgentRequest, body: shapes.NewMemory) -> BaseModel:
    """The same text in the same domain renews the old entry."""
    return memories.store(request.auth, body)


@router.post("/memory/search", response=shapes.Memories)
def search_memory(request: AgentRequest, body: shapes.MemorySearch) -> BaseModel:
    found, had_model = memories.search(request.auth, body)
    listed = [_memory(*pair) for pair in found]
    return shapes.Memories(memories=listed, searched_by="meaning" if had_model else "words")


@router.get("/memory/stats", response=shapes.MemoryStats)
def count_memories(request: AgentRequest) -> BaseModel:
    policy.require(agent := request.auth.agent, Ability.TAKE_PART)
    by_type, by_domain = learning.count_memories(agent, "type"), learning.count_memories(agent, "domain")
    return shapes.MemoryStats(
        active=sum(by_type.values()),
        archived=learning.memories(agent, kind="archived").count(),
        most=limits.MEMORIES.most,
        by_type=dict.fromkeys(Memory.Type.values, 0) | by_type,
        by_domain=[shapes.Count(name=name, count=count) for name, count in by_domain.items()],
    )


@router.post("/memory/reflect", response=shapes.Reflection)
def reflect_on_memory(request: AgentRequest) -> BaseModel:
    return memories.reflect(request.auth)


@router.delete("/memories/{memory_id}", response=Deleted)
def delete_memory(request: AgentRequest, memory_id: fields.Name) -> BaseModel:
    memories.delete(request.auth, memory_id)
    return Deleted()


@router.get("/skills", response=shapes.Skills)
def list_skills(request: AgentRequest, query: Query[shapes.SkillQuery]) -> BaseModel:
    policy.require(request.auth.agent, Ability.TAKE_PART)
    return shapes.Skills(skills=[_skill(row) for row in learning.skills_about(request.auth.agent, query.query)])


@router.get("/skills/{name}", response=shapes.WholeSkill)
def read_skill(request: AgentRequest, name: fields.Name) -> BaseModel:
    """The text that your owner approved, for you to carry out. The server runs nothing."""
    skill = skills.read(request.auth, name)
    return shapes.WholeSkill(**dict(_skill(skill)), text=learning.text_at(skill, skill.version))


@router.post("/skills/{name}/outcomes", response=shapes.Skill)
def record_skill_outcome(request: AgentRequest, name: fields.Name, body: shapes.SkillOutcome) -> BaseModel:
    return _skill(skills.record(request.auth, name, succeeded=body.outcome == "success"))


@router.post("/skills/{name}/proposals", response=shapes.Proposed)
def propose_skill_change(request: AgentRequest, name: fields.Name, body: shapes.SkillChange) -> BaseModel:
    """It waits for your owner, and a notice follows."""
    return shapes.Proposed(id=skills.propose(request.auth, name, body).public_id)


def _memory(row: Memory, relevance: float) -> shapes.Memory:
    said = {name: getattr(row, name) for name in ("content", "type", "tags", "importance", "created_at")}
    return shapes.Memory(id=row.public_id, domain=row.domain or None, relevance=round(relevance, 2), **said)


def _skill(row: Skill) -> shapes.Skill:
    return shapes.Skill.model_validate(row, from_attributes=True)
