"""The real settings, in a folder of their own. DATABASE_URL and REDIS_URL are honoured, and nothing else is."""

import atexit
import os
import shutil
import socket
import tempfile
from urllib.parse import urlsplit

for name in [name for name in os.environ if name.startswith("CHAPERONE_") and not name.endswith("_BIN")]:
    del os.environ[name]
os.environ.pop("EMAIL_URL", None)

if (_worker := os.environ.get("PYTEST_XDIST_WORKER")) and (_redis := urlsplit(os.environ.get("REDIS_URL", ""))).netloc:
    # Or one test process would run another's tasks, against the wrong database.
    _number = int(_redis.path.strip("/") or 0) + int(_worker.removeprefix("gw"))
    os.environ["REDIS_URL"] = _redis._replace(path=f"/{_number}").geturl()

with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    TEST_PORT = probe.getsockname()[1]

_folder = tempfile.mkdtemp(prefix="chaperone-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ.update(
    CHAPERONE_DATA_DIR=_folder, CHAPERONE_URL=f"http://127.0.0.1:{TEST_PORT}", CHAPERONE_EMBEDDING_MODEL="off"
)

from chaperone.settings import *  # noqa: E402, F403
from chaperone.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # a file, since many threads share it
