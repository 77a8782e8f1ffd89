"""The prepared statements must give and store just what the ORM would."""

import pytest
from django.db.models import Model
from django.utils import timezone

from network.db.prepared import new, prepared, save
from network.models import Agent, AuditEntry, Message, Source
from tests.support.samples import EMAIL


def fields_of(row):
    return {name: (type(value), value) for name, value in vars(row).items() if name != "_state"}


def contents(row):
    """Its fields with their types, and those of the rows that came with it."""
    related = {name: fields_of(other) for name, other in row._state.fields_cache.items() if isinstance(other, Model)}
    return fields_of(row), related, row._state.adding, row._state.db


def test_rows_come_as_the_orm_gives_them(olive, ada, bob):
    olive.grant(ada, bob, "email")
    ada.send(bob, f"Grüße 🙂, write to {EMAIL} about 100% of it")
    ada.propose(bob, due_date="2031-02-03")

    @prepared
    def since(moment, handle, *, limit):
        rows = Message.objects.filter(created_at__lte=moment, recipient__handle=handle).exclude(kind="it's")
        return rows.select_related("sender", "terms").defer("inert_text").order_by("pk")[:limit]

    for limit in (1, 2):
        ours, theirs = since(timezone.now(), "bob", limit=limit), since.build(timezone.now(), "bob", limit=limit)
        assert (len(ours), list(map(contents, ours))) == (limit, list(map(contents, theirs)))
    assert since(timezone.now(), "bob' OR ''='", limit=2) == []


@pytest.mark.parametrize("microsecond", [0, 120_000])
def test_rows_are_stored_as_the_orm_stores_them(stray, microsecond):
    agent, at = Agent.objects.get(), timezone.now().replace(microsecond=microsecond)
    fields = {"recipient": agent, "kind": Message.Kind.NOTICE, "state": Message.State.SCREENING, "created_at": at}
    save(ours := Message(**fields, extract={"summary": 'é"', "n": [1.5, None]}, risk=0.25, by_owner=True))
    assert contents(Message.objects.get(created_at=at, notice__isnull=True))[0] == {
        name: (str if isinstance(value, str) else kind, value) for name, (kind, value) in contents(ours)[0].items()
    }
    ours.risk, ours.text = 1, "Not saved"
    save(ours, "risk")
    assert Message.objects.values_list("risk", "text").get() == (1, "")


@pytest.mark.one_database
def test_a_new_row_has_the_defaults_that_the_orm_gives():
    given = {"public_id": "msg_1", "created_at": timezone.now(), "kind": "intro", "sender_id": 7}
    assert contents(new(Message, **given)) == contents(Message(**given))
    assert new(Message).extract is not new(Message).extract


@pytest.mark.one_database
@pytest.mark.parametrize("model", [Agent, AuditEntry, Message])
def test_the_models_that_it_saves_have_nothing_of_their_own_to_skip(model):
    assert model.save is Model.save
    assert not any(getattr(field, "auto_now", False) or field.has_db_default() for field in model._meta.concrete_fields)


def test_what_needs_the_orm_is_refused():
    with pytest.raises(TypeError, match="no column named sender"):
        new(Message, sender=None)
    with pytest.raises(TypeError, match=r"Source\.\w+ needs the ORM"):
        save(Source())
