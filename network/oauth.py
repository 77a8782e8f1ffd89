"""The names that OAuth's endpoints, the consent page and /mcp share.

Every address is built from CHAPERONE_URL and never from the request, which a proxy may have changed.
"""

from urllib.parse import urlsplit

from django.conf import settings

PATHS = ("/mcp", "/mcp/")
SCOPE = "agent"
CLAIM = "connection"  # carries the owner's choice from the consent page, through the code, to the token


def resource() -> str:
    return f"{settings.PUBLIC_URL}/mcp"


def resource_metadata() -> str:
    return f"{settings.PUBLIC_URL}/.well-known/oauth-protected-resource/mcp"


def are_ours(resources: list[str]) -> bool:
    """Return True if every resource that a client names is this server. Naming none means this server."""
    try:
        named = [urlsplit(uri) for uri in resources if uri]
    except ValueError:
        return False
    return all(
        f"{uri.scheme}://{uri.netloc.lower()}" in settings.CSRF_TRUSTED_ORIGINS and uri.path in ("", "/", *PATHS)
        for uri in named
    )
