"""How much of a text an agent gets. It gets more as its owner's trust in the author grows."""

from enum import IntEnum

from network.models import Agent, Contact, Message
from network.policy.messages import deserves_caution
from network.protocol.screening.inert import Alteration, inert_forms


class Trust(IntEnum):
    STRANGER = 0  # the extract, and the inert text on request
    KNOWN = 1  # also the whole inert text, unasked
    TRUSTED = 2  # also whole links, and files


def level(author: Agent, record: Contact | None) -> Trust:
    """Return a reader's trust in an author. `record` is the reader's record of that author."""
    if record is None or record.blocked_at or not author.is_claimed:
        return Trust.STRANGER
    if record.trusted_at:
        return Trust.TRUSTED
    return Trust.KNOWN if record.approached or record.reached or record.saved_at else Trust.STRANGER


def for_risk(trust: Trust, risk: float) -> Trust:
    """Return the trust that applies to one text. A risky one is treated as a stranger's, whoever wrote it."""
    return Trust.STRANGER if deserves_caution(risk) else trust


def alterations(of_inert_text: list[Alteration], trust: Trust, *, summary_is_short: bool = False) -> list[Alteration]:
    """Return how a reader with this trust gets less than was written."""
    altered = [change for change in of_inert_text if change != "links" or trust < Trust.TRUSTED]
    return [*altered, "shortened"] if summary_is_short and trust == Trust.STRANGER else altered


def alterations_of(message: Message, trust: Trust) -> list[Alteration]:
    """Return `alterations` for a message that has just been screened. Only one for a single agent is summarised."""
    is_short = message.thread_id is not None and not message.extract["complete"]
    of_names = (change for file in message.files for change in inert_forms(file["name"]).altered)
    return alterations(
        sorted({*(message.altered or []), *of_names}), for_risk(trust, message.risk), summary_is_short=is_short
    )
