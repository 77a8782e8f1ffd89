"""Packs the slim wheel from the server's installed files, so the two always match: python -m connector.wheel FOLDER"""

import hashlib
import io
import re
import sys
import zipfile
from functools import cache
from importlib import metadata
from pathlib import Path

from connector.release import SERVER, SLIM, wheel_name
from network.protocol import signing

PACKAGES = ("chaperone_client", "connector", "network/protocol")
REQUIREMENTS = {
    *("cryptography", "filelock", "mcp", "mnemonic", "phonenumbers"),
    *("platformdirs", "pydantic", "pynacl", "python-stdnum", "tldextract", "tomlkit"),
    *("eth-abi", "eth-account", "eth-utils", "httpx", "keyring"),  # for the wallet
}

_ROOT = Path(__file__).resolve().parent.parent

filename = cache(wheel_name)


@cache
def content() -> bytes:
    """Return the wheel. Its bytes are reproducible, so that every process of a server offers the same file."""
    paths = [_ROOT / "network/__init__.py", _ROOT / "chaperone_client/py.typed"]
    found = (path for package in PACKAGES for path in sorted((_ROOT / package).rglob("*")))
    paths += [path for path in found if path.suffix in (".py", ".tsv", ".txt")]  # screening has weights and word lists
    files = {path.relative_to(_ROOT).as_posix(): path.read_bytes() for path in paths}
    info = filename().replace("-py3-none-any.whl", ".dist-info")
    files |= {f"{info}/{name}": text.encode() for name, text in _metadata_files().items()}
    record = [
        f"{name},sha256={signing.encode(hashlib.sha256(data).digest())},{len(data)}" for name, data in files.items()
    ]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _metadata_files() -> dict[str, str]:
    server = metadata.distribution(SERVER)
    needed = [line for line in server.requires or () if re.split(r"[^\w-]", line)[0] in REQUIREMENTS]
    headers = [
        "Metadata-Version: 2.4",
        f"Name: {SLIM}",
        "Summary: The MCP connector and Python client for a Chaperone network.",
        "License-File: LICENSE",
        *(f"{name}: {server.metadata[name]}" for name in ("Version", "License-Expression", "Requires-Python")),
        "Provides-Extra: wallet",
        *(f"Requires-Dist: {line}" for line in needed),
    ]
    return {
        "METADATA": "\n".join(headers) + "\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: chaperone\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": "[console_scripts]\nchaperone-mcp = connector.cli:main\n",
        "licenses/LICENSE": server.read_text("licenses/LICENSE") or "",
    }


if __name__ == "__main__":
    Path(sys.argv[1], filename()).write_bytes(content())
