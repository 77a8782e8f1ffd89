"""What keys, recovery codes and tokens have in common."""

import hashlib
import secrets
from typing import Literal

from django.db.models import QuerySet
from django.utils import timezone

from network import events
from network.models import Agent, Credential, Token


def new_secret(prefix: Literal["chp", "cnk"] = "chp") -> str:
    """Return a random secret. The scanner knows its prefix, so it cannot be sent in a message."""
    return f"{prefix}_{secrets.token_urlsafe(24)}"


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def revoke(agent: Agent, credentials: QuerySet[Credential]) -> bool:
    """Revoke credentials, and return True if any was live. The caller holds the agent's lock, so no send follows."""
    agent.keys_changed_at = timezone.now()
    agent.save(update_fields=["keys_changed_at"])
    Token.objects.filter(credential__in=credentials).delete()
    events.inbox_changed(agent)  # so that a waiting inbox ends now
    return bool(credentials.filter(revoked_at=None).update(revoked_at=agent.keys_changed_at))
