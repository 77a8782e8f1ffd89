"""Drafts, under Windows's rule that an open file can be neither renamed nor deleted."""

import os
import tempfile

import pytest

from chaperone.backups import files

pytestmark = pytest.mark.one_database


@pytest.fixture(autouse=True)
def as_on_windows(monkeypatch):
    drafts, make = {}, tempfile.NamedTemporaryFile

    def make_and_remember(**options):
        draft = make(**options)
        drafts[draft.name] = draft
        return draft

    def refusing_open_files(act):
        def guarded(path, *arguments, **options):
            if (draft := drafts.get(os.fspath(path))) and not draft.closed:
                raise PermissionError(13, "The file is being used by another process")
            return act(path, *arguments, **options)

        return guarded

    monkeypatch.setattr(tempfile, "NamedTemporaryFile", make_and_remember)
    for name in ("replace", "unlink"):
        monkeypatch.setattr(os, name, refusing_open_files(getattr(os, name)))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_new_file_is_made(tmp_path):
    with files.new(tmp_path / "backup") as file:
        file.write(b"whole")
    assert contents(tmp_path) == {"backup": b"whole"}


def test_the_key_is_replaced(tmp_path):
    (tmp_path / "key").write_bytes(b"old")
    with files.replaced_afterwards(tmp_path / "key", b"new"):
        pass
    assert contents(tmp_path) == {"key": b"new"}


def test_a_failure_keeps_its_cause_and_leaves_no_draft(tmp_path):
    with pytest.raises(LookupError), files.new(tmp_path / "backup"):
        raise LookupError
    assert contents(tmp_path) == {}
