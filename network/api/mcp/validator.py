"""The adapter for django-oauth-toolkit, which handles clients, redirects, codes and PKCE. Tokens are Chaperone's."""

from typing import Any

from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.oauth2.rfc6749 import errors as oauth_errors

from network.actions.auth import credentials, tokens
from network.oauth import CLAIM, SCOPE
from network.protocol.errors import RevokedKey


def new_token(request: object) -> str:
    return credentials.new_secret()


class Validator(OAuth2Validator):  # type: ignore[misc]
    def _load_application(self, client_id: str | None, request: Any) -> Any:
        """Find no client for an unprintable id, since PostgreSQL raises an error on a NUL."""
        return super()._load_application(client_id, request) if (client_id or "").isprintable() else None

    def validate_scopes(self, client_id: str, scopes: list[str], client: Any, request: Any, **_: Any) -> bool:
        """Give the client the only scope that there is, whatever it asked for."""
        request.scopes = [SCOPE]
        return True

    def get_original_scopes(self, refresh_token: str, request: Any, **_: Any) -> list[str]:
        request.scope = None
        return [SCOPE]

    def validate_refresh_token(self, refresh_token: str, client: Any, request: Any, **_: Any) -> bool:
        connection = tokens.connection_to_refresh(refresh_token, client.client_id)
        request.claims = {CLAIM: connection and connection.identifier}
        return connection is not None

    def save_bearer_token(self, token: dict[str, Any], request: Any, **_: Any) -> None:
        replacing = request.refresh_token if request.grant_type == "refresh_token" else None
        try:
            tokens.issue(request.claims[CLAIM], token["access_token"], token["refresh_token"], replacing=replacing)
        except RevokedKey:
            raise oauth_errors.InvalidGrantError(request=request) from None

    def revoke_token(self, token: str, token_type_hint: str | None, request: Any, **_: Any) -> None:
        tokens.revoke_for_client(token, request.client.client_id)
