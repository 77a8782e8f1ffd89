"""An agent downloads a file."""

from network import events
from network.actors import AgentActor
from network.db.transactions import write
from network.models import Action, File
from network.queries import files


def for_agent(actor: AgentActor, file_id: str) -> File:
    """Return a file whose bytes the agent may have, and record that in the audit trail."""
    file = files.for_agent(actor, file_id)
    with write():
        events.record(actor.agent, Action.FILE_READ, by=actor, other=file.agent, about=file.public_id)
    return file
