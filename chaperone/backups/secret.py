"""The secret key in backups. Without it, a restore would end every link, session and push subscription."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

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
    """Return True if the network last used another key. A command without the server's settings generates its own."""
    if KeyInUse._meta.db_table in connection.introspection.table_names() and not secret_key.matches_database():
        return True
    newest = Session.objects.order_by("expire_date").values_list("session_data", flat=True).last()
    try:
        if newest:
            signing.loads(newest, salt=SessionStore().key_salt)
    except signing.BadSignature:
        return True
    return False


@contextmanager
def adopted(key: str | None) -> Iterator[None]:
    """Use the backup's key within the block, for migrations that encrypt, and store it if the block succeeds."""
    path, own = settings.DATA_DIR / "secret_key", settings.SECRET_KEY
    key = key or own
    if key != own and environment.text("CHAPERONE_SECRET_KEY"):
        raise BackupError(
            f"CHAPERONE_SECRET_KEY is not the backup's key. Restore with it unset, which puts that key in {path}; "
            "then leave it unset, or set it to what that file holds."
        )
    with files.replaced_afterwards(path, key.encode()) if key != own else nullcontext():
        settings.SECRET_KEY = key
        try:
            yield
        finally:
            settings.SECRET_KEY = own
