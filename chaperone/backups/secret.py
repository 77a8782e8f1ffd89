"""The secret key, without which a restored network's links, sessions and push subscriptions would all end."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core import signing
from django.db import connection

from chaperone import environment
from chaperone.backups import files
from chaperone.backups.errors import BackupError
from dashboard.sessions import SessionStore
from network.actions.maintenance import secret_key
from network.models import KeyInUse


def looks_wrong() -> bool:
    """Loading the settings makes a key where it finds none, so a command without the server's gets a useless one."""
    if KeyInUse._meta.db_table in connection.introspection.table_names() and not secret_key.is_the_one_in_use():
        return True
    newest = Session.objects.order_by("expire_date").values_list("session_data", flat=True).last()
    try:
        if newest:
            signing.loads(newest, salt=SessionStore().key_salt)
    except signing.BadSignature:
        return True
    return False


@contextmanager
def in_use(key: str | None) -> Iterator[None]:
    """Has this process use the backup's key, for migrations that encrypt."""
    own, settings.SECRET_KEY = settings.SECRET_KEY, key or settings.SECRET_KEY
    try:
        yield
    finally:
        settings.SECRET_KEY = own


def installed_afterwards(key: str | None) -> AbstractContextManager[None]:
    """Puts the backup's key in the data directory, if the block succeeds."""
    path = settings.DATA_DIR / "secret_key"
    if key is None or key == settings.SECRET_KEY:
        return nullcontext()
    if environment.text("CHAPERONE_SECRET_KEY"):
        raise BackupError(
            f"CHAPERONE_SECRET_KEY is not the backup's key. Restore with it unset, which puts that key in {path}; "
            "then leave it unset, or set it to what that file holds."
        )
    return files.replaced_afterwards(path, key.encode())
