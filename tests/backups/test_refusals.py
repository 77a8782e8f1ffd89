"""Each refusal is one line, and changes nothing."""

import gzip
import os
import signal
import stat
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from chaperone.backups import archive, saving
from dashboard.sessions import SessionStore
from tests.backups import databases
from tests.backups.databases import lines_of, packed, run

KEY = "k" * 50


@pytest.fixture
def url(toy, switch, request):
    """A database with one agent, on SQLite unless the test asks for both."""
    url = switch(request.getfixturevalue("vendor") if "vendor" in request.fixturenames else "sqlite")
    toy().Agent.objects.create(name="ada")
    return url


@pytest.fixture
def good(url):
    return databases.backup(KEY)


@pytest.fixture
def refusal(url, tmp_path):
    def everything():
        with connection.cursor() as cursor:
            tables = connection.introspection.table_names(cursor)
            return {table: cursor.execute(f"SELECT * FROM {table}").fetchall() for table in tables}

    def restore(content, *, replace=True):
        connection.cursor().execute("UPDATE network_agent SET mood = 'changed since'")
        before = everything()
        (tmp_path / "file").write_bytes(content)
        line = run("restore", tmp_path / "file", replace=replace)
        assert everything() == before
        assert not [path for path in tmp_path.iterdir() if path.name == "secret_key" or path.suffix == ".part"]
        return line

    return restore


def with_header(good, **changes):
    header, *rest = lines_of(good)
    return packed([header | changes, *rest])


def with_table(good, name, *rows, **changes):
    """The table's rows are replaced, each by changes to its first."""
    lines = lines_of(good)
    at = next(n for n, line in enumerate(lines) if isinstance(line, dict) and line.get("table") == name)
    heading = lines[at]
    first = dict(zip(heading["columns"], lines[at + 1], strict=True)) if rows else {}
    section = [heading | {"rows": len(rows)} | changes, *(list((first | row).values()) for row in rows)]
    return packed([*lines[:at], *section, *lines[at + 1 + heading["rows"] :]])


@pytest.mark.one_database
def test_a_wrong_or_damaged_file(good, refusal):
    plain, migrations = gzip.decompress(good), lines_of(good)[0]["migrations"]
    for content, said in [
        (b"", "it is empty"),
        (plain, "not a gzip file"),
        (gzip.compress(b"-- PostgreSQL database dump\n"), "not a Chaperone backup"),
        (gzip.compress(b"[" * 100_000 + b"\n"), "not a Chaperone backup"),
        (good[:20], "cut short"),
        (good[: len(good) // 2], "cut short"),
        (good[:-1], "cut short"),
        (gzip.compress(plain.rpartition(b'{"sha256"')[0]), "cut short"),
        (good[:-8] + bytes(8), "does not unpack"),
        (gzip.compress(plain.replace(b'"ada"', b'"eve"')), "checksum"),
        (good + good, "more follows its end"),
        (gzip.compress(plain.partition(b"\n")[0] + b"\n") + gzip.compress(bytes(2**20)) * 4096, "line 2 is too long"),
        (with_table(good, "network_agent", rows=2**62), "cut short"),
        (with_header(good, secret_key="short"), "line 1 cannot be read"),
        (
            with_header(good, version=archive.VERSION + 1, release="9.0\x1b[2J\n", migrations=None),
            "newer release: Chaperone 9.0",
        ),
        (with_header(good, migrations=[*migrations, ["network", "9999_later"]]), "network.9999_later. Upgrade"),
        (with_header(good, migrations=[]), "holds no network"),
    ]:
        assert said in refusal(content)


def test_a_file_that_is_whole_but_does_not_fit(vendor, good, refusal):
    for content, said in [
        (with_header(good, migrations=[["network", "0002_adopt"]]), "migrations cannot be run"),
        (with_table(good, "network_agent", table='x"; DROP TABLE y'), "does not fit"),
        (with_table(good, "network_agent", columns=["id"]), "does not fit"),
        (packed(lines_of(good)[:-1]), "lacks the table network_sample_readers"),
        (with_table(good, "network_agent", {"last_seq": "many"}), "Line 4 of the backup is not a row"),
        (with_table(good, "network_agent", {"last_seq": 2**64}), "cannot hold a value in network_agent"),
        (with_table(good, "network_agent", {}, {"id": 2}), "contradict"),
        (with_table(good, "network_agent", {"parent_id": 9}), "contradict"),
    ]:
        assert said in refusal(content)


def test_a_database_with_data_or_in_use(vendor, url, good, refusal):
    assert "add --replace" in refusal(good, replace=False)
    with closing(databases.connect(url)) as server:
        server.cursor().execute("SELECT COUNT(*) FROM network_agent")
        assert "Stop the server" in refusal(good)


@pytest.mark.one_database
def test_a_database_that_was_only_migrated_counts_as_empty(good, tmp_path):
    (tmp_path / "file").write_bytes(good)
    for model in (databases.models().Agent, databases.models().Pair):
        model.objects.all().delete()
    assert run("restore", tmp_path / "file") is None


@pytest.mark.one_database
def test_a_database_that_is_not_ours_or_not_readable(good, switch, tmp_path):
    (tmp_path / "file").write_bytes(good)
    path = Path(switch("sqlite").removeprefix("sqlite:///"))
    assert "There is no database" in run("backup", tmp_path / "new")
    assert not path.exists()
    connection.cursor().execute("CREATE TABLE invoices (total integer)")
    assert "holds no network" in run("backup", tmp_path / "new")
    assert "another program's tables" in run("restore", tmp_path / "file", replace=True)
    path.write_bytes(b"scribbled over" * 100)
    assert "not a database" in run("restore", tmp_path / "file", replace=True)
    assert not (tmp_path / "new").exists()


@pytest.mark.needs_postgres
def test_a_value_that_only_sqlite_can_hold(good, switch, tmp_path):
    switch("postgresql")
    for name in ("nul\0", "long" * 9):
        (tmp_path / "file").write_bytes(with_table(good, "network_agent", {"name": name}))
        assert "cannot hold a value in network_agent" in run("restore", tmp_path / "file")
    assert connection.introspection.table_names() == []


@pytest.mark.one_database
def test_a_full_disk(good, refusal, monkeypatch):
    connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA max_page_count = 100"
    connection.close()
    assert "disk is full" in refusal(with_table(good, "network_agent", {"mood": "x" * 2**20}))
    with Path("/dev/full").open("w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        assert "No space left" in run("backup", "-")


@pytest.mark.one_database
def test_a_backup_that_could_not_be_restored_is_not_made(url, tmp_path, monkeypatch):
    (folder := tmp_path / "backups").mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(archive, "MAX_LINE", 10)
        assert "over the limit" in run("backup", folder)
    connection.cursor().execute("UPDATE network_agent SET last_seq = 'many'")
    assert "wrong type" in run("backup", folder)
    MigrationRecorder(connection).record_applied("network", "9999_later")
    assert "newer release" in run("backup", folder)
    assert list(folder.iterdir()) == []


@pytest.mark.one_database
@pytest.mark.parametrize("has_links", [True, False])
def test_a_backup_is_private_and_replaces_nothing(url, tmp_path, capsys, monkeypatch, has_links):
    if not has_links:
        monkeypatch.setattr(os, "link", Mock(side_effect=PermissionError))
    assert "No such file" in run("backup", f"{tmp_path}/backups/")
    (folder := tmp_path / "backups").mkdir()
    assert run("backup", folder) is None
    (made,) = folder.iterdir()
    assert (capsys.readouterr().out, stat.S_IMODE(made.stat().st_mode)) == (f"{made}\n", 0o600)
    assert "exists already" in run("backup", made)

    monkeypatch.setattr(saving, "save", lambda file, secret_key: (folder / "raced").write_text("theirs"))
    assert "exists already" in run("backup", folder / "raced")
    assert (folder / "raced").read_text() == "theirs"


@pytest.mark.one_database
def test_a_backup_that_is_stopped_leaves_nothing(url, tmp_path, monkeypatch):
    (folder := tmp_path / "backups").mkdir()
    monkeypatch.setattr(saving, "save", lambda file, secret_key: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(KeyboardInterrupt):
        run("backup", folder)
    assert list(folder.iterdir()) == []


@pytest.mark.one_database
def test_the_secret_key(good, refusal, tmp_path, monkeypatch, settings):
    monkeypatch.setenv("CHAPERONE_SECRET_KEY", settings.SECRET_KEY)
    assert "CHAPERONE_SECRET_KEY is not the backup's key" in refusal(good)
    monkeypatch.delenv("CHAPERONE_SECRET_KEY")
    (path := tmp_path / "secret_key").write_text(settings.SECRET_KEY)
    assert run("restore", tmp_path / "file", replace=True) is None
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == (KEY, 0o600)


@pytest.mark.one_database
def test_a_backup_without_the_servers_key_warns(url, tmp_path, capsys, settings):
    SessionStore().create()
    run("backup", tmp_path / "right")
    assert capsys.readouterr().err == ""
    settings.SECRET_KEY = KEY
    run("backup", tmp_path / "wrong")
    assert "Warning" in capsys.readouterr().err
