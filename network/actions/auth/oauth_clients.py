"""OAuth clients register themselves (RFC 7591). That gives them nothing until an owner consents."""

from datetime import timedelta
from typing import Annotated, Literal
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from oauth2_provider.models import Application, Grant
from oauth2_provider.settings import oauth2_settings
from oauth2_provider.validators import AllowedURIValidator
from pydantic import Field, StringConstraints

from network import limits
from network.actions import budgets
from network.db.transactions import write
from network.models import Credential, Token
from network.protocol.errors import InvalidInput
from network.protocol.fields import MAX_LABEL_LENGTH, tidy
from network.protocol.requests import Request
from network.protocol.screening import visible
from network.queries import clock

LOOPBACK = ("127.0.0.1", "::1", "localhost")
CODE_LIFETIME = timedelta(seconds=oauth2_settings.AUTHORIZATION_CODE_EXPIRE_SECONDS)
UNUSED_LIFETIME = timedelta(days=7)


class ClientDescription(Request):
    redirect_uris: list[Annotated[str, StringConstraints(max_length=2000)]] = Field(max_length=20)
    client_name: Annotated[str, StringConstraints(max_length=2000)] | None = None


class ClientMetadata(ClientDescription):
    token_endpoint_auth_method: Literal["none", "client_secret_basic", "client_secret_post"] | None = None


def register(metadata: ClientMetadata, address: str | None) -> tuple[Application, str | None]:
    """Store a new client, and return it with its secret if it has one."""
    is_public = metadata.token_endpoint_auth_method == "none"  # noqa: S105
    client = Application(
        **client_fields(metadata, is_public=is_public), registration_source=Application.RegistrationSource.DCR
    )
    secret = None if is_public else client.client_secret
    budgets.spend_by_address(limits.OAUTH_CLIENTS, address)
    client.save()
    return client, secret


def client_fields(metadata: ClientDescription, *, is_public: bool) -> dict[str, object]:
    """Return the fields to store for a client. A redirect that is not allowed is dropped, and the rest are kept."""
    if not (redirects := [uri for uri in metadata.redirect_uris if _is_allowed(uri)]):
        raise InvalidInput("redirect_uris", "it should have an https address, a loopback one or a known editor's")
    return {
        "name": " ".join(visible(tidy(metadata.client_name or "")).split())[:MAX_LABEL_LENGTH] or "Unnamed client",
        "redirect_uris": " ".join(redirects),
        "client_type": Application.CLIENT_PUBLIC if is_public else Application.CLIENT_CONFIDENTIAL,
        "authorization_grant_type": Application.GRANT_AUTHORIZATION_CODE,
        "hash_client_secret": not is_public,  # hashing is slow, and a public client is never told its secret
    }


def prune() -> None:
    """Delete expired tokens and codes and unused clients, and revoke connections that have no token left."""
    now = clock.trusted_now()
    long_ago = now - UNUSED_LIFETIME
    with write():
        Token.objects.filter(expires_at__lt=now).delete()
        Grant.objects.filter(expires__lt=now).delete()
        spent = Credential.objects.filter(kind=Credential.Kind.OAUTH, tokens=None, created_at__lt=now - CODE_LIFETIME)
        spent.filter(revoked_at=None).update(revoked_at=now)
        consented_to = Credential.objects.exclude(client_id="").values("client_id")
        unused = Application.objects.filter(created__lt=long_ago).exclude(client_id__in=consented_to)
        unused.exclude(cimd_expires_at__gt=long_ago).delete()


def _is_allowed(uri: str) -> bool:
    schemes = oauth2_settings.ALLOWED_REDIRECT_URI_SCHEMES
    try:
        AllowedURIValidator(schemes, "redirect", allow_path=True, allow_query=True)(uri)
    except (ValidationError, ValueError):
        return False
    parts, is_plain = urlsplit(uri), uri.isascii() and uri.isprintable() and " " not in uri
    return is_plain and "@" not in parts.netloc and (parts.scheme != "http" or parts.hostname in LOOPBACK)
