import pytest
from django.db import connection

from network.models.alerts import Channel
from tests.alerts.support import add_webhook
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database


def test_a_channel_that_cannot_be_loaded_holds_up_no_other(olive, ada, hook, new_endpoint, caplog):
    add_webhook(olive, (other := new_endpoint()).url)
    unloadable = "10000-01-01 00:00:00" if connection.vendor == "postgresql" else "2026-13-45 00:00:00"
    with connection.cursor() as cursor:
        first = Channel.objects.earliest("pk").pk
        cursor.execute("UPDATE network_channel SET created_at = %s WHERE id = %s", [unloadable, first])
    ada.ask("May I?")
    eventually(lambda: other.received)
    assert (hook.received, f"Could not read the alert channel with the id {first}" in caplog.text) == ([], True)
