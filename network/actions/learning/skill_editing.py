"""Skills, from the owner's side. A skill is a standing instruction, so only the owner can approve one."""

from typing import NamedTuple

from network import events, skill_files
from network.actions.agents.locking import changing_agent
from network.actions.decisions import lifecycle
from network.actions.decisions.lifecycle import lock_pair
from network.actions.learning import skills
from network.actions.messaging import inbox
from network.actors import OwnerActor
from network.db.transactions import lock, scrub_after_commit, write
from network.models import Action, Agent, Decision, Skill, SkillVersion
from network.policy import CannotDecide, ChangedMeanwhile, Permission
from network.protocol.replies import Outcome
from network.queries import agents, learning
from network.skill_files import SkillFile

Status = Decision.Status


class Saved(NamedTuple):
    skill: Skill
    is_new: bool  # false if the present version had that text already


def answer(owner: OwnerActor, decision_id: str, *, approve: bool, note: str = "") -> None:
    superseded = "The skill has changed since this was proposed, so it cannot be approved."
    with lifecycle.answering(
        owner, decision_id, Decision.Kind.SKILL, lock_pair, approve=approve, note=note, if_superseded=superseded
    ) as given:
        item, agent = given.item, given.item.agent
        if approve:
            _add_version(owner, agent, skill_files.read(item.proposal.text, "patch"), was_proposed=True)
        else:
            events.record(agent, Action.SKILL_DECLINED, by=owner, about=item.public_id)
        outcome: Outcome = "approved" if approve else "declined"
        inbox.notify_of(item, outcome, f"{given.who} {outcome} your text for {item.what}.")


def save(owner: OwnerActor, handle: str, typed: str, *, name: str | None = None, seen_version: int = 0) -> Saved:
    """Add a skill, or with `name` a new version of it. `seen_version` is the version that the owner edited."""
    agent, file = agents.get_for_user(owner, handle, Permission.OWN), skill_files.read(typed, "text")
    if name and file.name != name:
        raise CannotDecide(f"Keep the name {name} in the front matter, or add this as a new skill.")
    with write():
        (agent,) = lock(agent)
        skill = learning.skill(agent, name) if name else skills.named_or_new(agent, file.name)
        if file.text == learning.text_at(skill, skill.version):
            return Saved(skill, is_new=False)
        if skill.version != seen_version:
            if not name:
                raise CannotDecide(f"There is a skill named {file.name} already. Open it to change it.")
            raise ChangedMeanwhile(
                f"Version {skill.version} came in while you were editing, so nothing was saved. "
                "Look at it above, then save again to replace it with your text."
            )
        return Saved(_add_version(owner, agent, file), is_new=True)


def restore(owner: OwnerActor, handle: str, name: str, number: int, *, seen_version: int) -> Saved:
    """Add an earlier text as a new version, so that this can be undone in the same way."""
    with changing_agent(owner, handle, Permission.OWN) as agent:
        skill = learning.skill(agent, name)
        if (text := learning.version(skill, number).text) == learning.text_at(skill, skill.version):
            return Saved(skill, is_new=False)
        if skill.version != seen_version:
            raise ChangedMeanwhile(
                f"Version {skill.version} came in after you opened this page, so nothing was restored."
            )
        return Saved(_add_version(owner, agent, skill_files.read(text, "text"), restores=number), is_new=True)


def delete(owner: OwnerActor, handle: str, name: str) -> None:
    with changing_agent(owner, handle, Permission.OWN) as agent:
        skill = learning.skill(agent, name)
        _refuse_proposals(agent, skill, Status.WITHDRAWN, "has been deleted")
        skill.delete()
        events.record(agent, Action.SKILL_DELETED, by=owner)
        scrub_after_commit()


def _add_version(owner: OwnerActor, agent: Agent, file: SkillFile, **origin: object) -> Skill:
    skill = skills.named_or_new(agent, file.name)
    skill.version, skill.description = skill.version + 1, file.description
    skill.save()
    SkillVersion.objects.create(skill=skill, number=skill.version, text=file.text, approved_by=owner.user, **origin)
    _refuse_proposals(agent, skill, Status.SUPERSEDED, "has changed")
    events.record(agent, Action.SKILL_SAVED, by=owner)
    return skill


def _refuse_proposals(agent: Agent, skill: Skill, status: Status, why: str) -> None:
    """Close a skill's open proposals, which were written against a version that is no longer the present one."""
    for proposal in learning.open_proposals(agent).filter(skill=skill):
        proposal.decision.agent = agent
        proposal.decision.close(status)
        inbox.notify_of(proposal.decision, "withdrawn", f"The skill {skill.name} {why}, so your proposal has lapsed.")
