"""Recording which secret key the database is used with, and handling a change of key."""

import logging

from network.actions.alerts import channels
from network.actions.maintenance import isolation, stored_secrets
from network.db.transactions import write
from network.digests import digest
from network.models import KeyInUse
from network.models.alerts import Channel

logger = logging.getLogger(__name__)


def matches_database() -> bool:
    return not KeyInUse.objects.exclude(digest=digest("secret key")).exists()


def take_into_use() -> None:
    """Record the configured key, and encrypt stored secrets with it. A new key also deletes push devices."""
    with write():
        if not matches_database():  # a new key ends every session, and push services refuse what it signs
            channels.delete_all(Channel.objects.filter(kind=Channel.Kind.PUSH))
        KeyInUse.objects.update_or_create(pk=1, defaults={"digest": digest("secret key")})
    isolation.run_steps({"Encrypting stored secrets": _update_stored_secrets})


def _update_stored_secrets() -> None:
    stored_secrets.reencrypt()
    if losses := stored_secrets.losses():
        logger.warning("%s %s", losses, stored_secrets.RECOVERY_ADVICE)
