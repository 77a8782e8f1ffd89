"""The folder that holds files by default, and the settings that choose a store."""

import io
import resource
import secrets
import signal
import stat
import sys
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured

from chaperone import environment
from chaperone.doctor import services
from chaperone.doctor.findings import Fault
from network import file_store
from network.protocol.errors import StoreUnavailable
from tests.support.agents import error
from tests.support.stores import use_folder

pytestmark = pytest.mark.one_database

KILLED_MIDWAY = """
import io, os, signal, django
django.setup()
from network import file_store
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
file_store.save("file_1", io.BytesIO(b"whole"))
"""


@pytest.fixture
def folder(settings, tmp_path):
    return use_folder(settings, tmp_path)


def test_a_file_is_private_replaced_whole_and_deleted_for_good(folder):
    for content in (b"the first", b"second"):
        file_store.save("file_1", io.BytesIO(content))
    with file_store.read("file_1") as stored:
        assert stored.read() == b"second"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())] == [0o700, 0o600]
    for _ in range(2):
        file_store.delete("file_1")
    with pytest.raises(file_store.Missing):
        file_store.read("file_1")


def test_a_write_that_fails_midway_leaves_nothing(folder):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**23, usual[1]))
    try:
        with pytest.raises(StoreUnavailable):
            file_store.save("file_1", io.BytesIO(bytes(2**23 + 1)))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert not list(folder.iterdir())


@pytest.mark.slow
def test_what_a_killed_process_leaves_is_never_read_and_goes_with_its_key(processes, settings):
    (folder := use_folder(settings, processes.folder / "data")).mkdir(parents=True)
    process = processes.start(sys.executable, "-c", KILLED_MIDWAY, DJANGO_SETTINGS_MODULE="chaperone.settings")
    assert (process.wait(60), len(list(folder.iterdir()))) == (-signal.SIGKILL, 1), processes.log
    with pytest.raises(file_store.Missing):
        file_store.read("file_1")
    file_store.delete("file_1")
    assert not list(folder.iterdir())


def test_a_folder_that_cannot_be_written_refuses_uploads_and_the_doctor_says_so(ada, folder):
    folder.write_text("not a folder")
    assert error(ada.try_upload("notes.txt", b"Notes")) == "503 unavailable"
    with pytest.raises(Fault, match="Make it writable"):
        services.file_store()


def test_the_doctor_notices_a_machine_with_a_folder_of_its_own(ada, folder, settings):
    ada.upload("notes.txt", b"Notes")
    assert (str(folder) in services.file_store(), len(list(folder.iterdir()))) == (True, 1)
    use_folder(settings, folder)
    with pytest.raises(Fault, match="1 of the 1 newest are not in the folder"):
        services.file_store()


def test_one_address_names_a_bucket(monkeypatch):
    secret = secrets.token_urlsafe() + "/+@"
    monkeypatch.setenv("CHAPERONE_S3_URL", f"s3://me:{quote(secret, safe='')}@localhost/ours/a/b/?region=eu-west-1")
    assert environment.file_store(None)["OPTIONS"] == {
        "endpoint_url": "https://localhost",
        "access_key": "me",
        "secret_key": secret,
        "bucket_name": "ours",
        "location": "a/b",
        "region_name": "eu-west-1",
        "addressing_style": "path",
    }
    monkeypatch.setattr(environment, "find_spec", lambda _: None)
    with pytest.raises(ImproperlyConfigured, match=r"pip install '\.\[s3\]'"):
        environment.file_store(None)


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("https://me:hush@localhost/ours", "should look like"),
        ("s3://ours", "an access key"),
        ("s3://me:hush@localhost", "a bucket"),
        ("s3://me:hush@local_host/ours", "a host"),
        ("s3://me:hush/up@localhost/ours", "Percent-encode"),
        ("s3://me:hush@localhost/ours?zone=1", "two options"),
        ("s3://me:hush@localhost/ours?region=eu west", "two options"),
    ],
)
def test_an_address_that_cannot_work_stops_the_start_and_is_not_repeated(monkeypatch, address, said):
    monkeypatch.setenv("CHAPERONE_S3_URL", address)
    with pytest.raises(ImproperlyConfigured, match=said) as refusal:
        environment.file_store(None)
    assert "hush" not in str(refusal.value)
