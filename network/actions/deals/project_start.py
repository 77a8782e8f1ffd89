"""Starting a project from an agreed deal: a task for each milestone, and an invitation for the other agent."""

from django.utils import timezone

from network import events, policy
from network.actions.deals import locking
from network.actions.projects import invitations, writing
from network.actors import OwnerActor, ProjectActor
from network.models import Action, Project, Role
from network.models.deals import WHOLE, Part
from network.policy import Permission
from network.protocol.projects.requests import NewProject, NewTask
from network.queries.trust import TextsFor

NAME_LENGTH, SUBJECT_LENGTH = 80, 160


def start(owner: OwnerActor, handle: str, deal_id: str) -> bool:
    """Start the deal's one project, which the owner's agent leads. Return False if it has been started before."""
    with locking.as_person(owner, handle, deal_id, Permission.OWN) as (deal, pair):
        terms = policy.require_agreed(deal)
        policy.require_local(pair.recipient, "Projects")
        if deal.project:
            return False
        pair.require_open_to_owner()
        acting, texts = ProjectActor(owner, pair.sender), TextsFor(pair.sender)

        def readable(part: Part) -> Part:
            """Return only what the agent may read in the deal, since it gets a task of its own with whole links."""
            return part._replace(what=texts.show(terms.proposed_by_id, part.what, terms.message.risk).text)

        named = writing.create_project(acting, NewProject(name=readable(terms.whole).heading(NAME_LENGTH)))
        deal.project = project = Project.objects.get(public_id=named.id or "")
        deal.save(update_fields=["project"])
        for number, part in terms.parts.items():
            writing.create_task(acting, project.public_id, _as_task(number, readable(part), written=part.what))
        # The owner approved these words but wrote none of them, and has allowed their details to nobody.
        project.texts.update(by_owner=False, approved_as=Role.OWNER, approved_for=[])
        pair.outward.listed_at = pair.outward.listed_at or timezone.now()  # only a contact can be invited
        pair.outward.save()
        invitations.invite(acting, project.public_id, pair.recipient.handle)
        events.record(pair.sender, Action.PROJECT_STARTED, by=owner, other=pair.recipient, about=deal.public_id)
        return True


def _as_task(number: int, part: Part, *, written: str) -> NewTask:
    """Return a part's task. It leaves the amount out, since others may join the project."""
    subject = part.heading(SUBJECT_LENGTH)
    origin = f"{'All' if number == WHOLE else f'Milestone {number}'} of the deal"
    origin += f", due {part.date}." if part.date else "."
    origin += "" if part.what == written else " Its links and markup are disarmed here. The deal has it as written."
    return NewTask(subject=subject, description=origin if subject == part.what else f"{part.what}\n\n{origin}")
