"""The connector's version and wheel name. It ships both in the server's wheel and in a slim wheel of its own."""

from importlib import metadata

SERVER, SLIM = "chaperone-network", "chaperone-connector"


def version() -> str:
    try:
        return metadata.version(SLIM)
    except metadata.PackageNotFoundError:
        return metadata.version(SERVER)


def wheel_name() -> str:
    return f"{SLIM.replace('-', '_')}-{version()}-py3-none-any.whl"
