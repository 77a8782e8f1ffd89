"""Attaching uploads to a message. What screening found in a file counts as found in its message."""

from collections.abc import Sequence

from network.models import Agent, File, Message
from network.protocol.errors import InvalidInput
from network.queries import files as file_queries


def uploaded_by(agent: Agent, ids: list[str]) -> list[File]:
    """Return the agent's uploads with these ids, in order, whether or not they have been sent."""
    ids = list(dict.fromkeys(ids))
    found = agent.files.exclude(state=File.State.STORING).in_bulk(ids, field_name="public_id") if ids else {}
    if len(found) < len(ids):
        raise InvalidInput("files", "it should have only the ids of your uploads, which expire after a day if unsent")
    return [found[public_id] for public_id in ids]


def name_in(message: Message, files: Sequence[File]) -> None:
    message.files = [
        {"id": file.public_id, "name": file.name, "type": file.type, "size": file.size, "sha256": file.sha256}
        for file in files
    ]


def add_findings(message: Message) -> None:
    """Add the files' details and risk to those of the message's own text."""
    for file in file_queries.of_message(message):
        message.details += [detail for detail in file.details if detail not in message.details]
        if file.risk > message.risk:
            message.risk, message.risk_signals = file.risk, file.risk_signals


def require_unsent(message: Message) -> None:
    """Refuse a new message if one of its files has been sent or has expired. The caller holds the sender's lock."""
    if message.files:
        unsent = File.objects.filter(public_id__in=message.file_ids, message=None, state=File.State.STORED)
        if unsent.count() < len(message.files):
            raise InvalidInput("files", "one of them has been sent already or has expired, so upload it again")


def attach(message: Message) -> None:
    """Tie the files to their stored message, so that they do not expire."""
    if message.files:
        File.objects.filter(public_id__in=message.file_ids).update(message=message)
