import json
import logging
import secrets
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import IntegrityError
from django.utils import timezone

from chaperone.server import startup
from chaperone.server.logs import JsonFormatter, TextFormatter
from network import events, tasks
from network.actions.maintenance import periodic
from network.models import AuditEntry, SpentNonce
from tests.support.agents import error, http_client


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(JsonFormatter())
    return caplog


@pytest.mark.one_database
def test_metrics_are_behind_a_token_and_absent_without_one(site, settings, stray):
    http, token = http_client(site), secrets.token_hex()
    assert error(http.get("/metrics", headers={"Authorization": "Bearer"})) == "404 not_found"
    settings.METRICS_TOKEN = token
    assert error(http.get("/metrics", headers={"Authorization": f"Bearer {token}x"})) == "401 invalid_token"
    http.get(stray.claim_url)
    page = http.get("/metrics", headers={"Authorization": f"bearer  {token}"}).text
    assert "chaperone_agents 1.0" in page
    assert 'chaperone_request_seconds_count{method="POST",route="/api/net/register",status="200"}' in page
    assert stray.claim_url[-40:] not in page


@pytest.mark.one_database
def test_a_failure_is_logged_under_its_requests_id_without_the_text(ada, bob, log, monkeypatch):
    words = secrets.token_hex(4)

    def fail(*_, **__):
        raise IntegrityError(f"Failing row contains ({words})")

    monkeypatch.setattr(events, "record", fail)
    response = ada.try_send(bob, words)
    line = json.loads(log.text)
    assert (line["request_id"], line["level"]) == (response.headers["X-Request-ID"], "ERROR")
    assert "in fail" in line["traceback"]
    assert "IntegrityError" in line["traceback"]
    assert words not in log.text


@pytest.mark.one_database
@pytest.mark.parametrize("formatter", [TextFormatter(), JsonFormatter()])
@pytest.mark.parametrize(
    "shape", ["token chp_{}", "cnk_{}", "redis://:{}@host/0", "/accounts/password/reset/key/{}/", "whsec_{}"]
)
def test_secrets_are_masked_and_a_line_stays_one_line(formatter, shape):
    secret = secrets.token_urlsafe()
    line = formatter.format(logging.makeLogRecord({"name": "network", "msg": f"{shape.format(secret)}\nERROR forged"}))
    assert (secret in line, "***" in line, "\n" in line) == (False, True, False)


@pytest.mark.one_database
def test_a_strangers_path_and_origin_stay_out_of_the_log(site, log):
    assert http_client(site).post("/accounts/login/?q=x", headers={"Origin": "https://example.org"}).status_code == 403
    assert ("django.security.csrf" in log.text, "example.org" in log.text, "/login/" in log.text) == (
        True,
        False,
        False,
    )


@pytest.mark.needs_postgres
def test_more_web_processes_than_postgres_has_room_for_are_refused(db):
    startup.require_room_for(2)
    with pytest.raises(ImproperlyConfigured, match="max_connections at 1359"):
        startup.require_room_for(64)


def test_old_nonces_and_audit_rows_are_pruned_and_recent_ones_kept(ada, bob, settings, monkeypatch):
    monkeypatch.setattr(periodic, "ROWS_PER_DELETE", 2)
    settings.AUDIT_DAYS, now = 30, timezone.now()
    sent = ada.send(bob, "Hello.")
    for age, row in enumerate(SpentNonce.objects.all()):
        SpentNonce.objects.filter(pk=row.pk).update(spent_at=now - timedelta(minutes=16 + age))
    AuditEntry.objects.update(at=now - timedelta(days=31))
    AuditEntry.objects.filter(about=sent["message_id"]).update(at=now - timedelta(days=29))
    ada.http.send(spent := ada.signed("GET", "/me"))
    SpentNonce.objects.filter(spent_at__gt=now).update(spent_at=now - timedelta(minutes=11))
    tasks.prune()
    assert (SpentNonce.objects.count(), error(ada.http.send(spent))) == (1, "401 replayed_nonce")
    assert ([row.about for row in AuditEntry.objects.all()], bob.summaries()) == ([sent["message_id"]], ["Hello."])
