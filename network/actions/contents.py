"""What a message says, in all the forms in which it is kept."""

from network.models import Deal, Message, Terms
from network.protocol.extract import make_extract
from network.protocol.screening import Screening, make_inert
from network.transactions import scrub_after_commit


def fill(message: Message, text: str, screening: Screening) -> None:
    details = dict.fromkeys((str(detail.kind), make_inert(detail.value)) for detail in screening.details)
    message.text, message.inert_text = text, screening.inert
    message.extract = dict(vars(make_extract(screening.inert, message.kind)))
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
