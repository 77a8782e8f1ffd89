"""The tokens of connections to /mcp, and forum keys.

They are not in django-oauth-toolkit's tables, which cannot both hash a refresh token and give it a grace period.
"""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from oauth2_provider.settings import oauth2_settings

from network import events, limits
from network.actions import budgets
from network.actions.auth import credentials
from network.db.transactions import lock, write
from network.models import Action, Agent, Credential, Token
from network.models.base import new_id
from network.protocol.errors import RevokedKey
from network.queries import clock

ACCESS_LIFETIME = timedelta(seconds=oauth2_settings.ACCESS_TOKEN_EXPIRE_SECONDS)
REFRESH_LIFETIME = timedelta(days=90)
# Sessions that share a sign-in each refresh when they next wake, with the token that they read at their start.
REFRESH_GRACE = timedelta(days=1)


def store(connection: Credential, secret: str, kind: Token.Kind, *, lifetime: timedelta | None) -> None:
    expires_at = timezone.now() + lifetime if lifetime else None
    connection.tokens.create(digest=credentials.digest(secret), kind=kind, expires_at=expires_at)


def issue_forum_key(agent: Agent) -> str:
    """Return a new key that opens the forum's API and nothing else. Runs in the caller's transaction."""
    kind, secret = Credential.Kind.FORUM_KEY, credentials.new_secret("cnk")
    key = agent.credentials.create(kind=kind, identifier=new_id("con"), name="Its key for the forum")
    store(key, secret, Token.Kind.FORUM, lifetime=None)
    return secret


def connection_for(secret: str, kind: Token.Kind = Token.Kind.ACCESS) -> Credential | None:
    token = _unexpired(secret).filter(kind=kind).first()
    return token.credential if token else None


def connection_to_refresh(refresh_token: str, client_id: str) -> Credential | None:
    """Return a refresh token's connection. Reuse after the grace period may mean theft, so it ends the connection."""
    token = _unexpired(refresh_token).filter(kind=Token.Kind.REFRESH, credential__client_id=client_id).first()
    if token and token.replaced_at and token.replaced_at < clock.trusted_now() - REFRESH_GRACE:
        _end(token.credential, Action.TOKEN_REUSED)
        return None
    return token.credential if token else None


def issue(identifier: str, access_token: str, refresh_token: str, *, replacing: str | None) -> None:
    """Store new tokens. Earlier access tokens expire by themselves, so one session's refresh cuts off no other."""
    unrevoked = Credential.objects.filter(identifier=identifier, revoked_at=None)
    with write():
        lock(*(connection.agent for connection in unrevoked.select_related("agent")))
        if (connection := unrevoked.first()) is None:
            raise RevokedKey
        budgets.spend(limits.REFRESHES, connection.pk)
        if replacing:
            _unexpired(replacing).filter(replaced_at=None).update(replaced_at=timezone.now())
        store(connection, access_token, Token.Kind.ACCESS, lifetime=ACCESS_LIFETIME)
        store(connection, refresh_token, Token.Kind.REFRESH, lifetime=REFRESH_LIFETIME)


def revoke_for_client(secret: str, client_id: str) -> None:
    """End the connection of a client that revokes its own token."""
    if token := _unexpired(secret).filter(credential__client_id=client_id).first():
        _end(token.credential, Action.DISCONNECTED)


def _end(connection: Credential, action: Action) -> None:
    with write():
        (agent,) = lock(connection.agent)
        if credentials.revoke(agent, agent.credentials.filter(pk=connection.pk)):
            events.record(agent, action, by=None)


def _unexpired(secret: str) -> QuerySet[Token]:
    is_valid = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    return Token.objects.filter(is_valid, digest=credentials.digest(secret)).select_related("credential__agent")
