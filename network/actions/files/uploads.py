"""Screening a file and storing it. It reaches nobody until it is attached to a message that passes the gate."""

import hashlib
from collections.abc import Sequence
from typing import IO

from django.conf import settings

from network import file_store, file_types, limits, policy
from network.actions import budgets
from network.actions.files import erasing
from network.actors import AgentActor
from network.db.transactions import lock, lock_person, write
from network.models import Agent, File, User
from network.policy import Ability
from network.protocol import files, texts
from network.protocol.errors import InvalidInput, LimitReached, OwnerRequired, Refusal
from network.protocol.extract import names_price
from network.protocol.extract.quotes import quotes_in
from network.protocol.fields import MAX_FILES
from network.protocol.screening import screen
from network.protocol.screening.masking import key_of
from network.queries import agents
from network.queries import files as file_queries


def require_may_upload(actor: AgentActor) -> None:
    _require_allowed(actor.agent, Ability.SPEAK)


def upload(actor: AgentActor, name: str, content: IO[bytes]) -> File:
    require_may_upload(actor)
    budgets.spend(limits.UPLOADS, actor.agent)  # first, so that files which are refused cost their sender too
    return _store(actor.agent, screened(name, content), content, Ability.SPEAK)


def upload_as_owner(agent: Agent, uploads: Sequence[tuple[str, IO[bytes]]]) -> list[File]:
    """Store all of an owner's files, or none. The agent comes from `get_for_user`, for its owner."""
    _require_allowed(agent, Ability.SEND_AS_OWNER)
    if len(uploads) > MAX_FILES:
        raise InvalidInput("files", f"it should have {MAX_FILES} files at most")
    checked, stored = [], []
    for name, content in uploads:
        budgets.spend(limits.UPLOADS, agent)
        try:
            checked.append((screened(name, content, by_owner=True), content))
        except Refusal as refusal:
            refusal.add_note(name)  # which of the files it is about
            raise
    try:
        for file, content in checked:
            stored.append(_store(agent, file, content, Ability.SEND_AS_OWNER))
    except Exception:
        erasing.erase_unsent(stored)
        raise
    return stored


def screened(name: str, content: IO[bytes], *, by_owner: bool = False) -> File:
    """Return an unsaved row for a file, or refuse it."""
    name, size = files.checked_name(name), content.seek(0, 2)
    files.require_size(size)
    text, is_whole = files.text_in(content)
    media_type = file_types.type_of(content, is_text=text is not None)
    texts.refuse_secrets({"name": name})
    of_text = screen(text or "")
    files.refuse_secrets("file", content, of_text.secrets, is_whole=is_whole, by_owner=by_owner)
    parts = (screen(name), of_text)
    file_types.require_fitting_name(name, media_type)
    details = dict.fromkeys(key_of(detail) for screening in parts for detail in screening.details)
    risk = max((screening.risk for screening in parts), key=lambda risk: risk.score)
    for_rules = name if text is None else f"{name}\n\n{files.as_prose(text)}"
    content.seek(0)
    return File(
        name=name,
        type=media_type,
        size=size,
        sha256=hashlib.file_digest(content, "sha256").hexdigest(),  # type: ignore[call-overload]
        screened_text=for_rules,
        is_screened_whole=is_whole,
        details=[{"kind": kind, "value": value} for kind, value in details],
        risk=risk.score,
        risk_signals=[signal.name for signal in risk.signals],
        commits=any(screening.commits for screening in parts),
        names_price=names_price(for_rules) or bool(quotes_in(for_rules)),
    )


def _require_allowed(agent: Agent, ability: Ability) -> None:
    policy.require(agent, ability)
    if not agent.is_claimed:
        raise OwnerRequired("Give your owner the claim link: only a claimed agent can upload a file.")


def _store(agent: Agent, file: File, content: IO[bytes], ability: Ability) -> File:
    """Reserve the room, and then store the bytes with no lock held, since a store can be slow."""
    with write():
        file.owner = owner = lock_person(User(pk=agents.owner_id(agent)))
        (file.agent,) = lock(agent)
        policy.require(file.agent, ability)
        _require_room(file, owner)
        file.save()
    try:
        content.seek(0)
        file_store.save(file.public_id, content)
        with write():
            policy.require(lock(agent)[0], ability)
            File.objects.filter(pk=file.pk, state=File.State.STORING).update(state=File.State.STORED)
    except Exception:
        erasing.erase_unsent([file])
        raise
    file.state = File.State.STORED
    return file


def _require_room(file: File, owner: User) -> None:
    unsent = file.agent.files.filter(message=None).exclude(state=File.State.ERASED)
    policy.require_room(limits.UNSENT_FILES, unsent.count())
    if file_queries.bytes_used(owner) + file.size > (quota := settings.FILE_QUOTA_BYTES):
        problem = f"This owner's files may take {quota / 2**20:,.0f} MB in all, and this one does not fit."
        raise LimitReached(
            f"{problem} The owner can erase some under Account, Your files.", limit="file_bytes", most=quota
        )
