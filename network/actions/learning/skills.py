"""Skills, from the agent's side. An agent can propose a text, and only its owner can approve it."""

from django.db.models import F

from network import events, limits, policy, skill_files
from network.actions import budgets
from network.actions.decisions import lifecycle
from network.actors import AgentActor
from network.db.transactions import write
from network.models import Action, Agent, Decision, Skill, SkillProposal
from network.policy import Ability
from network.protocol import texts
from network.protocol.errors import InvalidInput, OutdatedSkill
from network.protocol.learning import SkillChange
from network.queries import agents, learning


def read(actor: AgentActor, name: str) -> Skill:
    policy.require(actor.agent, Ability.TAKE_PART)
    return learning.skill(actor.agent, name)


def record(actor: AgentActor, name: str, *, succeeded: bool) -> Skill:
    """Count a success or failure for the skill as a whole, and for its present version."""
    counter = "successes" if succeeded else "failures"
    with write():
        agent = agents.locked_for(actor, Ability.TAKE_PART)
        skill, one_more = learning.skill(agent, name), {counter: F(counter) + 1}
        Skill.objects.filter(pk=skill.pk).update(**one_more)
        skill.versions.filter(number=skill.version).update(**one_more)
        events.pages_changed(agent)
        return learning.skill(agent, name)


def propose(actor: AgentActor, name: str, change: SkillChange) -> Decision:
    """Propose a text for a skill, or a new skill if the name is new. The same text again is the same proposal."""
    policy.require(actor.agent, Ability.SPEAK)
    texts.refuse_secrets({"problem": change.problem, "fix": change.fix})
    file = skill_files.read(change.patch, "patch")
    if file.name != name.strip().lower():
        raise InvalidInput("patch", "the name in its front matter should be the skill's")
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        skill, waiting = named_or_new(agent, file.name), learning.open_proposals(agent)
        if change.baseVersion not in (None, skill.version):
            raise OutdatedSkill
        if same := waiting.filter(skill=skill, text=file.text).first():
            return same.decision
        if file.text == learning.text_at(skill, skill.version):
            raise InvalidInput("patch", "it should differ from the present text")
        policy.require_room(limits.OPEN_PROPOSALS, waiting.count())
        budgets.spend(limits.SKILL_PROPOSALS, agent)
        item = lifecycle.open_item(Decision(agent=agent, kind=Decision.Kind.SKILL, what=skill.name))
        told = change.model_dump(include={"signal", "problem", "fix"})
        SkillProposal.objects.create(decision=item, skill=skill, base_version=skill.version, text=file.text, **told)
        events.record(agent, Action.SKILL_PROPOSED, by=actor, about=item.public_id)
    return item


def named_or_new(agent: Agent, name: str) -> Skill:
    """Return the agent's skill with this name, creating it if there is room. The caller holds the agent's lock."""
    skill, _ = agent.skills.get_or_create(name=name)
    if not skill.version:
        policy.require_room(limits.SKILLS, learning.skills(agent).count())
    return skill
