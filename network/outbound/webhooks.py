"""Requests signed as Standard Webhooks, so that any of that scheme's libraries can verify them."""

import base64
import hmac
import json
import secrets
import time
from collections.abc import Mapping

from network.outbound.posting import Request

SECRET_PREFIX = "whsec_"  # noqa: S105
SECRET_BYTES = 32


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(SECRET_BYTES)).decode()


def request(url: str, secret: str, delivery_id: str, payload: Mapping[str, object]) -> Request:
    body, timestamp = json.dumps(payload).encode(), str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{delivery_id}.{timestamp}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    return Request(url, headers, body)
