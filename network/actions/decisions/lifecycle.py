"""Putting something in front of an agent's owner."""

import json
from functools import cache
from hmac import HMAC

from django.conf import settings
from django.utils.crypto import salted_hmac

from network import events
from network.models import Decision
from network.realtime import notify


def open_item(item: Decision) -> Decision:
    item.save()
    events.pages_changed(item.agent)
    notify.run_task("send_alerts")
    return item


def digest(*parts: str | int | None) -> str:
    """Names a content, to tell repeats by. Keyed, so that it cannot confirm a guess at text that has been erased."""
    keyed = _keyed_with(settings.SECRET_KEY).copy()
    keyed.update(json.dumps(parts).encode())
    return keyed.hexdigest()


@cache
def _keyed_with(secret: str) -> HMAC:
    return salted_hmac("chaperone.content", b"", secret, algorithm="sha256")
