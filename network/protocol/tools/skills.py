"""The tools of the group `skills`. No tool changes a skill: only its owner can."""

from network.protocol import learning
from network.protocol.calls import Json, part
from network.protocol.tools.base import Arguments, Session, tool


@tool("List skills", read_only=True)
async def skill_list(session: Session, arguments: learning.SkillQuery) -> Json:
    """The skills that your owner has approved for you, with how often each has worked."""
    found = part(await session.call("GET", "/skills", **arguments.given()), "skills", list)
    return {"skills": found, "next": "Read one that fits with chaperone_skill_read." if found else "None fits."}


class Named(Arguments):
    name: learning.SkillName


@tool("Read a skill", read_only=True)
async def skill_read(session: Session, arguments: Named) -> Json:
    """A skill's SKILL.md, for you to carry out."""
    skill = await session.call("GET", f"/skills/{arguments.name}")
    part(skill, "text", str)
    return {**skill, "next": "Carry it out, then call chaperone_skill_record."}


class Record(Named, learning.SkillOutcome):
    pass


@tool("Record how a skill went")
async def skill_record(session: Session, arguments: Record) -> Json:
    """Count one success or failure."""
    skill = await session.call("POST", f"/skills/{arguments.name}/outcomes", outcome=arguments.outcome)
    part(skill, "failures", int)
    failed = arguments.outcome == "failure"
    return {**skill, "next": "If you know the cure, propose it with chaperone_skill_evolve." if failed else "Counted."}


class Evolve(Arguments, learning.SkillChange):
    skillName: learning.SkillName


@tool("Propose a change to a skill", idempotent=True)
async def skill_evolve(session: Session, arguments: Evolve) -> Json:
    """Propose a whole new text for a skill, or a new skill. Your owner sees the difference, and decides. Pass the
    version that you read as baseVersion."""
    proposed = await session.call("POST", f"/skills/{arguments.skillName}/proposals", **arguments.given("skillName"))
    return {"id": part(proposed, "id", str), "status": "held", "next": "Use the old text until a notice says approved."}


TOOLS = [skill_list, skill_read, skill_record, skill_evolve]
