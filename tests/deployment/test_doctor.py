"""The doctor on the services. What it says of the public address is in test_proxy.py."""

import re
from datetime import timedelta

import pytest
from django.core import mail
from django.core.exceptions import ImproperlyConfigured
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from chaperone import doctor
from chaperone.server import startup
from network.actions.maintenance import secret_key
from network.models import LastJob
from tests.support.language_model import LanguageModel

pytestmark = [pytest.mark.one_database, pytest.mark.slow]


@pytest.fixture
def finding(site, capsys):
    def finding(name, email=None):
        doctor.examine(email)
        return re.search(rf"^\S+ +{name}: .*(\n +Cure: .*)?", capsys.readouterr().out, re.MULTILINE)[0]

    return finding


@pytest.mark.parametrize(
    ("name", "changed", "cure"),
    [
        ("Settings", {"DEBUG": True, "ALLOWED_HOSTS": ["agents.example.org"]}, "Turn it off"),
        ("Redis", {"REDIS_URL": "redis://:hush@127.0.0.1:1/0"}, "correct REDIS_URL"),
        (
            "Email",
            {
                "EMAIL_ENABLED": True,
                "EMAIL_BACKEND": "django.core.mail.backends.smtp.EmailBackend",
                "EMAIL_HOST": "127.0.0.1",
                "EMAIL_PORT": 1,
            },
            "Correct EMAIL_URL",
        ),
        ("Matching model", {"EMBEDDING_MODEL": "nobody/nothing"}, "name a folder"),
        ("Extraction model", {"EXTRACT_URL": "http://127.0.0.1:1/v1/chat/completions"}, "CHAPERONE_EXTRACT_URL"),
    ],
)
def test_it_names_the_fault_and_the_cure(finding, settings, name, changed, cure):
    assert not finding(name).startswith("FAULT")
    for setting, value in changed.items():
        setattr(settings, setting, value)
    said = finding(name)
    assert (said.startswith("FAULT"), cure in said, "hush" in said) == (True, True, False), said


def test_it_tries_email_and_the_model_for_real(finding, settings):
    settings.EMAIL_ENABLED, settings.EXTRACT_URL = True, (model := LanguageModel()).url
    assert finding("Extraction model", " me@example.org").startswith("ok")
    assert (len(model.asked), [message.to for message in mail.outbox]) == (1, [["me@example.org"]])
    model.shutdown()


def test_it_names_a_silent_worker(finding):
    LastJob.objects.update_or_create(pk=1, defaults={"finished_at": timezone.now()})
    assert finding("Worker").startswith("ok")
    LastJob.objects.update(finished_at=timezone.now() - timedelta(minutes=5))
    assert re.match(r"FAULT.*for 5\sminutes", finding("Worker"))


def test_a_new_machines_own_key_is_refused_until_one_is_set(finding, settings, monkeypatch):
    secret_key.take_into_use()
    settings.SECRET_KEY += "x"
    assert finding("Secret key").startswith("FAULT")
    with pytest.raises(ImproperlyConfigured, match="Set CHAPERONE_SECRET_KEY"):
        startup.agree_on_secret_key()
    monkeypatch.setenv("CHAPERONE_SECRET_KEY", settings.SECRET_KEY)
    startup.agree_on_secret_key()
    assert finding("Secret key").startswith("ok")


def test_debug_pages_are_refused_on_an_address_that_others_reach(settings):
    settings.DEBUG = True
    startup.refuse_what_is_unsafe(host="127.0.0.1")
    with pytest.raises(ImproperlyConfigured, match="CHAPERONE_DEBUG"):
        startup.refuse_what_is_unsafe(host="0.0.0.0")


def test_a_database_of_a_newer_release_is_refused(db, monkeypatch):
    monkeypatch.setattr(MigrationRecorder, "applied_migrations", lambda _: {("network", "9999_of_the_future"): None})
    with pytest.raises(ImproperlyConfigured, match="newer release"):
        startup.pending_migrations()


def test_before_the_first_start_it_says_what_to_start(processes):
    examined = processes.run("doctor", CHAPERONE_URL=processes.url)
    assert examined.returncode == 1
    assert re.search(
        r"FAULT Migrations: \d+ are pending.*FAULT Public URL: Nothing answers", examined.stdout, re.DOTALL
    )


def test_it_names_a_database_that_is_down(processes):
    examined = processes.run("doctor", CHAPERONE_URL=processes.url, DATABASE_URL="postgres://me:hush@127.0.0.1:1/x")
    assert ("FAULT Database" in examined.stdout, "hush" in examined.stdout, examined.stderr) == (True, False, "")
