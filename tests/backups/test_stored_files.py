"""Backups hold the bytes of files, and a restore puts them back whole or not at all."""

import base64
import gzip
import io
from unittest.mock import Mock

import pytest
from django.db import DatabaseError

from chaperone.backups import archive, restoring
from network import file_store
from network.actions.files import erasing
from network.file_store.folder import FolderStorage
from network.models import File
from tests.backups.databases import lines_of, packed, run
from tests.support.agents import ok
from tests.support.stores import use_folder

pytestmark = pytest.mark.slow

LONG = b"A row of the table.\n" * (archive.BYTES_PER_LINE // 8)


@pytest.fixture
def uploaded(live, ada, settings, tmp_path, quick_schema):
    """The bytes of each file, by id. They are in `tmp_path / "files"`."""
    use_folder(settings, tmp_path)
    return {ada.upload("notes.txt", content)["id"]: content for content in (LONG, b"Short notes")}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


def files_in(backup):
    """As docs/operators/backups.md describes them."""
    files = {}
    for line in lines_of(backup.read_bytes()):
        if isinstance(line, dict) and "file" in line:
            files[key := line["file"]] = None if line["size"] is None else b""
        elif files:
            files[key] += base64.urlsafe_b64decode(line)
    return files


def test_a_restore_brings_files_back_and_deletes_those_of_the_network_that_it_replaces(
    uploaded, ada, switch, vendor, settings, tmp_path
):
    assert run("backup", earlier := tmp_path / "earlier") is None
    later = uploaded | {ada.upload("later.txt", b"Later")["id"]: b"Later"}
    assert run("backup", tmp_path / "later") is None
    assert files_in(earlier) == uploaded
    switch(vendor)
    (tmp_path / "new").mkdir()
    folder = use_folder(settings, tmp_path / "new")
    assert (run("restore", tmp_path / "later"), contents(folder)) == (None, later)
    assert (run("restore", earlier, replace=True), contents(folder)) == (None, uploaded)


@pytest.mark.one_database
def test_a_restore_that_fails_leaves_the_store_as_it_was(uploaded, switch, tmp_path, monkeypatch):
    run("backup", backup := tmp_path / "backup")
    good, (first, second) = backup.read_bytes(), uploaded
    *rest, heading, content = lines_of(good)
    file_store.delete(first)
    switch("sqlite")

    def refusal(damaged):
        backup.write_bytes(damaged)
        line = run("restore", backup)
        assert contents(tmp_path / "files") == {second: uploaded[second]}
        return line

    assert "cut short" in refusal(gzip.compress(gzip.decompress(good)[:-2000]))
    assert "cannot be read" in refusal(packed([*rest, heading | {"file": "../secret_key"}, content]))
    assert f"lacks the file {second}" in refusal(packed(rest))
    assert "not the one that was uploaded" in refusal(packed([*rest, heading, content.swapcase()]))
    monkeypatch.setattr(restoring, "_advance_inbox_numbers", Mock(side_effect=DatabaseError("It is full")))
    assert "It is full" in refusal(good)


@pytest.mark.one_database
def test_a_file_erased_meanwhile_is_left_out_and_a_lost_one_is_reported(
    uploaded, switch, tmp_path, monkeypatch, capsys
):
    erased, damaged = uploaded
    file_store.save(damaged, io.BytesIO(b"Short"))
    opening = FolderStorage.open

    def erase_first(storage, key):
        erasing.erase_unsent(list(File.objects.filter(public_id=erased)))
        return opening(storage, key)

    monkeypatch.setattr(FolderStorage, "open", erase_first)
    assert run("backup", backup := tmp_path / "backup") is None
    assert (files_in(backup), f"lacks them: {damaged}. " in capsys.readouterr().err) == (dict.fromkeys(uploaded), True)
    switch("sqlite")
    assert run("restore", backup) is None
    assert f"nobody can download them: {erased}." in capsys.readouterr().err


@pytest.mark.one_database
def test_an_erased_file_is_in_a_backup_only_as_evidence(uploaded, ada, bob, tmp_path):
    _, reported = uploaded
    ada.send(bob, "Here it is.", files=[reported])
    ok(bob.post("/report/ada"))
    erasing.erase(File.objects.all())
    assert run("backup", backup := tmp_path / "backup") is None
    assert files_in(backup) == {reported: uploaded[reported]}


@pytest.mark.one_database
def test_a_store_that_is_down_fails_the_backup(uploaded, tmp_path, monkeypatch):
    monkeypatch.setattr(FolderStorage, "open", Mock(side_effect=OSError("It is down")))
    assert run("backup", tmp_path / "backup").endswith(f"the folder {tmp_path / 'files'}: It is down.")
    assert not (tmp_path / "backup").exists()
