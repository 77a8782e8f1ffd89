"""Files in a bucket of a real S3 server."""

import socket

import pytest

from chaperone.doctor import services
from chaperone.doctor.findings import Fault
from network import file_store
from network.file_store import s3
from network.models import File
from network.protocol.files import MAX_FILE_BYTES
from tests.backups.conftest import live, new_database, quick_schema, switch  # noqa: F401
from tests.backups.databases import run
from tests.support.agents import error
from tests.support.processes import Processes, unused_port
from tests.support.services import SeaweedFS
from tests.support.stores import use_bucket, use_folder

pytestmark = [pytest.mark.one_database, pytest.mark.slow]

LARGEST = b"0123456789abcde\n" * (MAX_FILE_BYTES // 16)


@pytest.fixture(scope="module")
def seaweed(tmp_path_factory):
    running = Processes(tmp_path_factory.mktemp("seaweed"))
    try:
        yield SeaweedFS(running)
    finally:
        running.end_all()


def test_the_largest_file_is_stored_downloaded_and_deleted(seaweed, settings, ada, bob, olive):
    use_bucket(settings, seaweed.url("largest"))
    file_id = ada.upload("rows.txt", LARGEST)["id"]
    ada.send(bob, "Here it is.", files=[file_id])
    assert olive.http.get(f"/agents/ada/files/{file_id}/").content == LARGEST
    assert ("the bucket files" in services.file_store(), seaweed.keys_in("largest")) == (True, [file_id])
    for _ in range(2):
        file_store.delete(file_id)
    assert "no longer has this file" in olive.http.get(f"/agents/ada/files/{file_id}/").text


@pytest.mark.parametrize("fault", ["down", "silent", "wrong secret"])
def test_a_store_that_fails_refuses_files_and_nothing_else(
    seaweed, settings, ada, bob, olive, monkeypatch, fault, caplog
):
    use_bucket(settings, url := seaweed.url(fault[:4]))
    ada.send(bob, "Here it is.", files=[file_id := ada.upload("notes.txt", b"Notes")["id"]])
    monkeypatch.setattr(s3, "ATTEMPTS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        if fault == "wrong secret":
            use_bucket(settings, url.replace("@", "x@"))
        else:
            monkeypatch.setattr(s3, "READ_SECONDS", 0.1)
            port = unused_port() if fault == "down" else silent.getsockname()[1]
            use_bucket(settings, url.replace(f":{seaweed.port}/", f":{port}/"))
        assert error(ada.try_upload("more.txt", b"More notes")) == "503 unavailable"
        assert "is not answering" in olive.http.get(f"/agents/ada/files/{file_id}/").text
        with pytest.raises(Fault, match="correct CHAPERONE_S3_URL"):
            services.file_store()
    assert ada.send(bob, "Hello.")["status"] == "delivered"
    assert seaweed.keys_in(fault[:4]) == [file.public_id for file in File.objects.filter(state="stored")] == [file_id]
    assert ("The file store failed" in caplog.text, seaweed.secret[:-2] in caplog.text) == (True, False)


@pytest.mark.usefixtures("live", "quick_schema")
def test_a_backup_moves_files_from_a_folder_to_a_bucket_and_back(seaweed, settings, ada, switch, tmp_path):  # noqa: F811
    file_id = ada.upload("rows.txt", LARGEST)["id"]
    assert run("backup", tmp_path / "of the folder") is None
    switch("sqlite")
    use_bucket(settings, seaweed.url("moved"))
    assert run("restore", tmp_path / "of the folder") is run("backup", tmp_path / "of the bucket") is None
    folder = use_folder(settings, tmp_path)
    assert run("restore", tmp_path / "of the bucket", replace=True) is None
    assert (seaweed.keys_in("moved"), (folder / file_id).read_bytes() == LARGEST) == ([file_id], True)
