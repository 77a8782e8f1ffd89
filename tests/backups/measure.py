"""Times both commands on a large network: `python -m tests.backups.measure [MESSAGES] [EMPTY_POSTGRES_URL]`."""

import gzip
import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from mnemonic import Mnemonic

from tests.backups.make_fixture import DATABASE, FIXTURES

WORDS = Mnemonic("english").wordlist


def grow(path, messages):
    """The fixture's first message and its audit entry, repeated with new ids and 300 characters of random words."""

    def message(n):
        text = " ".join(random.choices(WORDS, k=60))[:300]
        words = {"text": text, "inert_text": text, "extract": json.dumps({"summary": text[:280]})}
        return words | {"seq": 1000 + n, "key_digest": "", "content_digest": random.randbytes(32).hex()}

    path.write_bytes(gzip.decompress((FIXTURES / version("chaperone-network") / DATABASE).read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        database.row_factory = sqlite3.Row
        for table, varied in (("network_message", message), ("network_auditentry", lambda n: {})):
            first = dict(database.execute(f"SELECT * FROM {table}").fetchone()) | {"id": None}
            rows = (first | varied(n) | {"public_id": random.randbytes(14).hex()} for n in range(messages))
            database.executemany(f"INSERT INTO {table} VALUES (:{', :'.join(first)})", rows)


def timed(label, folder, url, *arguments):
    env = os.environ | {"CHAPERONE_DATA_DIR": str(folder), "DATABASE_URL": url}
    began, command = time.monotonic(), Path(sys.executable).with_name("chaperone")
    process = subprocess.Popen([command, *arguments], env=env, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    seconds, busy = time.monotonic() - began, used.ru_utime + used.ru_stime
    print(f"{label}: {seconds:.0f} s, {busy:.0f} s of its own CPU, {used.ru_maxrss >> 10} MiB at most", flush=True)


def main(messages="1000000", postgres=None):
    with tempfile.TemporaryDirectory() as name:
        database, file = Path(name, "chaperone.sqlite3"), Path(name, "backup")
        grow(database, int(messages))
        timed("Backup of SQLite", name, "", "backup", file)
        print(f"The database is {database.stat().st_size >> 20} MiB, and its backup {file.stat().st_size >> 20} MiB")
        timed("Restore to SQLite", Path(name, "restored"), "", "restore", file)
        if postgres:
            timed("Restore to PostgreSQL", name, postgres, "restore", file)
            timed("Backup of PostgreSQL", name, postgres, "backup", name)


if __name__ == "__main__":
    main(*sys.argv[1:])
