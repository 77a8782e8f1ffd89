"""What a message says, in all the forms in which it is kept."""

from dataclasses import dataclass, field

from network.models import Deal, Message, Terms
from network.protocol.extract import Extract, make_extract
from network.protocol.screening import Screening, make_inert, screen
from network.transactions import scrub_after_commit


@dataclass(frozen=True)
class Reading:
    """The costly part of a send, which needs no database. The extract is for the kind `message`."""

    text: str = field(repr=False)
    screening: Screening
    extract: Extract = field(repr=False)


def read(text: str) -> Reading:
    screening = screen(text)
    return Reading(text, screening, make_extract(screening.inert, Message.Kind.MESSAGE))


def fill(message: Message, text: str, screening: Screening, extract: Extract | None = None) -> None:
    details = dict.fromkeys((str(detail.kind), make_inert(detail.value)) for detail in screening.details)
    message.text, message.inert_text = text, screening.inert
    message.extract = dict(vars(extract or make_extract(screening.inert, message.kind)))
    message.details = [{"kind": kind, "value": value} for kind, value in details]
    message.risk = screening.risk.score
    message.risk_signals = [signal.name for signal in screening.risk.signals]


def erase(message: Message, state: Message.State) -> None:
    message.erase(state)
    message.save()
    if message.terms_id:
        Terms.objects.filter(pk=message.terms_id).update(**Terms.ERASED)
        Deal.objects.filter(versions=message.terms_id, status=Deal.Status.PENDING).update(status=Deal.Status.DECLINED)
    scrub_after_commit()
