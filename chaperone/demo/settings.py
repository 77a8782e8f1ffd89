"""The demo's settings."""

import os
import secrets

from chaperone.settings import *  # noqa: F403

ROOT_URLCONF = "chaperone.demo.urls"
DEMO_PASSWORD = f"demo-{secrets.token_hex(4)}"
DEMO_SIDE = os.environ.get("CHAPERONE_DEMO_SIDE", "")  # in the linked demo, "studio" or "bakery"
ALLOW_PRIVATE_PEERS = bool(DEMO_SIDE)
DEMO_ENTRANCE = f"demo/{secrets.token_urlsafe(16)}"

# Cookies ignore ports, so the usual names would sign the visitor out of a real server on this machine.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = f"demo{DEMO_SIDE}_session", f"demo{DEMO_SIDE}_csrf"
