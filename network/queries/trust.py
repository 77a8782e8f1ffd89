"""Other agents' text as one agent may read it. Messages, deals and projects all get it from here."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import QuerySet

from network.db.prepared import Slot, prepared
from network.models import Agent, Contact, Message
from network.policy import trust as policy
from network.policy.trust import Trust
from network.protocol.extract import make_extract
from network.protocol.screening.inert import Alteration, inert_forms

_READ = ("other__claimed_at", "approached", "reached", "saved_at", "blocked_at", "trusted_at")


class Shown(NamedTuple):
    """An inert text, and how it differs from what was written."""

    text: str
    altered: list[Alteration]


class Reading(NamedTuple):
    """All that an agent gets of one message."""

    text: str
    gives_text: bool  # unasked. Otherwise it has only the extract, until it asks for the text
    gives_files: bool
    extract: dict[str, Any]
    files: list[dict[str, Any]]
    altered: list[Alteration]


@prepared
def _record_of(reader: Slot, author: Slot) -> QuerySet[Contact]:
    return Contact.objects.filter(agent=reader, other=author).select_related("other").only(*_READ)


class TextsFor:
    """Makes texts inert for one reader. It remembers the reader's trust in each author, so make one for each read."""

    def __init__(self, reader: Agent) -> None:
        self.reader = reader
        self._trust: dict[int | None, Trust] = {None: Trust.STRANGER, reader.pk: Trust.TRUSTED}

    def load(self, author_ids: Iterable[int | None]) -> None:
        """Look up the trust in all of these authors with one query."""
        if not (unknown := set(author_ids) - self._trust.keys()):
            return
        records: Iterable[Contact]
        if len(unknown) == 1:
            records = _record_of(self.reader.pk, *unknown)
        else:
            records = Contact.objects.filter(agent=self.reader, other__in=unknown).select_related("other").only(*_READ)
        self._trust |= dict.fromkeys(unknown, Trust.STRANGER)
        self._trust |= {record.other.pk: policy.level(record.other, record) for record in records}

    def trust_in(self, author_id: int | None, risk: float) -> Trust:
        if author_id not in self._trust:
            self.load([author_id])
        return policy.for_risk(self._trust[author_id], risk)

    def show(self, author_id: int | None, text: str, risk: float) -> Shown:
        forms = inert_forms(text)
        trust = self.trust_in(author_id, risk) if "links" in forms.altered else Trust.STRANGER
        shown = forms.with_links if trust == Trust.TRUSTED else forms.reduced
        return Shown(shown, policy.alterations(forms.altered, trust))

    def show_message(self, message: Message) -> Shown:
        """Return `show` of a message's text, from its stored inert text wherever that will do."""
        has_links = message.altered and "links" in message.altered
        if message.altered is None or (has_links and self.trust_in(message.sender_id, message.risk) == Trust.TRUSTED):
            return self.show(message.sender_id, message.text, message.risk)
        return Shown(message.inert_text, message.altered)

    def read(self, message: Message) -> Reading:
        """Return a message that has not been erased. Only one for a single agent is summarised."""
        trust, extract = self.trust_in(message.sender_id, message.risk), message.extract
        text, altered = self.show_message(message)
        if "complete" not in extract:  # it was stored before extracts said when they were short
            extract = extract | vars(make_extract(inert_forms(message.text).reduced, message.kind))
        files = []
        for file in message.files:
            name = self.show(message.sender_id, file["name"], message.risk)
            files.append(file | {"name": name.text})
            altered = sorted({*altered, *name.altered})
        is_short = message.thread_id is not None and not extract["complete"]
        altered = policy.alterations(altered, trust, summary_is_short=is_short)
        return Reading(text, trust >= Trust.KNOWN, trust == Trust.TRUSTED, extract, files, altered)


def trusted_by(agent: Agent) -> QuerySet[Contact]:
    """Return the agent's records of those whom its owner trusts, most recently trusted first."""
    rows = agent.contacts.filter(blocked_at=None, other__deleted_at=None).exclude(trusted_at=None)
    return rows.order_by("-trusted_at")
