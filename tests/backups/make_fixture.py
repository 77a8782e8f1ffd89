"""Makes this release's fixture: `python -m tests.backups.make_fixture`. Once it is released, leave it be."""

import gzip
import os
from importlib.metadata import version
from pathlib import Path

import django

FIXTURES = Path(__file__).with_name("releases")
DATABASE, BACKUP = "chaperone.sqlite3.gz", "backup.jsonl.gz"


def main():
    os.environ.update(DJANGO_SETTINGS_MODULE="tests.settings", DATABASE_URL="", REDIS_URL="")
    django.setup()

    from django.conf import settings
    from django.contrib.sessions.models import Session
    from django.core.cache import cache
    from django.core.management import call_command
    from django.db import connection

    from tests.backups import databases, story, visiting

    settings.SECRET_KEY = story.MADE_UP["secret key"]
    call_command("migrate", verbosity=0)
    with visiting.no_worker():
        story.play()
    Session.objects.all().delete()
    cache.clear()
    connection.cursor().execute("VACUUM")

    (folder := FIXTURES / version("chaperone-network")).mkdir(parents=True)  # never over an earlier one
    (folder / BACKUP).write_bytes(databases.backup(secret_key=settings.SECRET_KEY))
    (folder / DATABASE).write_bytes(gzip.compress(connection.connection.serialize(), mtime=0))
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main()
