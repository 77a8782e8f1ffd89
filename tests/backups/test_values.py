"""What comes back is what went in."""

import math
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import pytest
from django.db import IntegrityError, connection
from django.db.models import JSONField, Value

from chaperone.backups.engines.base import Engine
from tests.backups import databases
from tests.backups.databases import run

pairs = [
    pytest.param("sqlite", "sqlite", marks=pytest.mark.one_database),
    pytest.param("sqlite", "postgresql", marks=pytest.mark.needs_postgres),
    pytest.param("postgresql", "postgresql", marks=pytest.mark.needs_postgres),
    pytest.param("postgresql", "sqlite", marks=pytest.mark.needs_postgres),
]
VALUES = {
    "text": ["", "\\N", "null", 'a\tb\r\n\\."%s', "🥐 שלום\u2028e\u0301", "007"],
    "number": [0, -(2**63), 2**63 - 1, 2**53 + 1],
    "flag": [True, False],
    "ratio": [0.1 + 0.2, 5e-324, 1.7976931348623157e308, 1.0, math.inf, -math.inf],
    "price": [Decimal("1234567.00000001"), Decimal("-0.00000001"), Decimal(5)],
    "blob": [b"", bytes(range(256))],
    "data": [{"a": [None, 0.1, 2**70, "é\n"]}, "null", "", 0, False, []],
    "moment": [datetime(2026, 3, 29, 1, 30, 0, 1, UTC), datetime(9999, 12, 31, tzinfo=UTC)],
    "day": [date(2024, 2, 29), date(1, 1, 1)],
    "hour": [time(23, 59, 59, 999_999), time(0)],
    "span": [timedelta(days=400, microseconds=1), timedelta(microseconds=-1)],
    "uuid": [UUID(int=1), UUID(int=2**128 - 1)],
    "address": ["192.0.2.1", "2001:db8::1"],
}


@pytest.mark.parametrize(("source", "target"), pairs)
def test_every_value_reference_and_counter_is_exact(toy, switch, tmp_path, source, target):
    switch(source)
    old = toy()
    samples = [old.Sample.objects.create(**{name: value}) for name, values in VALUES.items() for value in values]
    json_null = old.Sample.objects.create(data=Value(None, JSONField()))
    child, parent, deleted = (old.Agent.objects.create(name=name) for name in ("child", "parent", "deleted"))
    old.Agent.objects.filter(pk=child.pk).update(parent=parent, best=samples[0])
    old.Sample.objects.filter(pk=samples[0].pk).update(agent=child)
    samples[1].readers.add(parent)
    old.Agent.objects.filter(pk=deleted.pk).delete()
    old.Pair.objects.all().delete()
    old.Pair.objects.bulk_create([old.Pair(left="a", right="b"), old.Pair(left="a", right="c")])
    before = list(old.Sample.objects.order_by("pk").values())
    assert run("backup", tmp_path / "file") is None

    switch(target)
    assert run("restore", tmp_path / "file") is None
    new = databases.models()
    assert list(new.Sample.objects.order_by("pk").values()) == before
    for name, values in VALUES.items():  # a look-up compares what is stored, which on SQLite is a spelling
        assert [new.Sample.objects.filter(**{name: value}).count() for value in values] == [1] * len(values), name
    assert new.Sample.objects.get(data=Value(None, JSONField())).pk == json_null.pk
    assert new.Agent.objects.get(parent__name="parent").best.agent.name == "child"
    assert new.Sample.objects.get(readers__name="parent").pk == samples[1].pk
    assert sorted(new.Pair.objects.values_list("pk", flat=True)) == [("a", "b"), ("a", "c")]
    assert new.Agent.objects.create(name="next").pk == deleted.pk + 1
    with pytest.raises(IntegrityError):
        new.Agent.objects.create(name="orphan", parent_id=99)


def test_the_schema_is_what_migrating_makes(toy, switch, vendor, tmp_path):
    def schema():
        with connection.cursor() as cursor:
            tables = connection.introspection.table_names()
            return {table: connection.introspection.get_constraints(cursor, table) for table in tables}

    switch(vendor)
    toy()
    before = schema()
    run("backup", tmp_path / "file")
    assert run("restore", tmp_path / "file", replace=True) is None
    assert schema() == before


@pytest.mark.parametrize(
    ("vendor", "migration", "field"),
    [
        pytest.param("sqlite", "0001_initial", "handle", marks=pytest.mark.one_database),
        pytest.param("postgresql", "0001_initial", "handle", marks=pytest.mark.needs_postgres),
        pytest.param("sqlite", "0003_rename", "name", marks=pytest.mark.one_database),  # halfway through a squash
    ],
)
def test_an_old_database_is_backed_up_as_it_is_and_restored_up_to_date(toy, switch, vendor, tmp_path, migration, field):
    switch(vendor)
    toy(migration).Agent.objects.create(**{field: "ada"})
    assert run("backup", tmp_path / "file") is None

    switch(vendor)
    assert run("restore", tmp_path / "file") is None
    ada = databases.models().Agent.objects.get()
    assert (ada.name, ada.mood) == ("ada", "calm")
    assert ada.parent_id == (ada.pk if migration == "0001_initial" else None)  # 0002 saw the rows only if it came later


def test_writers_do_not_wait_for_a_backup_and_it_does_not_see_them(toy, switch, vendor, monkeypatch):
    other, count = databases.connect(switch(vendor)), Engine.count
    toy()

    def count_after_a_write(engine, name):
        other.cursor().execute("INSERT INTO network_pair VALUES ('late', %s)", [name])
        return count(engine, name)

    before = databases.contents(databases.backup())
    monkeypatch.setattr(Engine, "count", count_after_a_write)
    assert databases.contents(databases.backup()) == before
    assert databases.models().Pair.objects.filter(left="late").count() == len(before)
    other.close()


@pytest.mark.one_database
def test_restoring_one_backup_twice_gives_no_seq_twice(toy, switch, tmp_path):
    switch("sqlite")
    agents = toy().Agent.objects
    agents.create(name="ada", last_seq=7)
    run("backup", tmp_path / "file")
    seqs = []
    for _ in range(2):
        run("restore", tmp_path / "file", replace=True)
        seqs.append(agents.get().last_seq)
    assert 10**12 < seqs[0] < seqs[1] < 2**53
