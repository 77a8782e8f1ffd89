"""An owner lets a client act as their agent at /mcp or on the forum, or stops it."""

from network import events
from network.actions import credentials, tokens
from network.actors import OwnerActor
from network.models import Action, Credential, Token
from network.models.base import new_id
from network.policy import CannotDecide, Power
from network.protocol import fields, texts
from network.queries import agents
from network.transactions import lock, write

MAX_CONNECTIONS = 20


def authorize(owner: OwnerActor, handle: str, client_id: str, client_name: str) -> Credential:
    """It has no token until the client redeems its code."""
    return _connect(owner, handle, Credential(kind=Credential.Kind.OAUTH, name=client_name, client_id=client_id))


def make_static_token(owner: OwnerActor, handle: str, name: str) -> str:
    name, secret = fields.checked(fields.Label, name, "name"), credentials.new_secret()
    texts.refuse_secrets({"name": name})
    with write():
        connection = _connect(owner, handle, Credential(kind=Credential.Kind.STATIC_TOKEN, name=name))
        tokens.store(connection, secret, Token.Kind.ACCESS, lifetime=None)
    return secret


def replace_forum_key(owner: OwnerActor, handle: str) -> str:
    """The agent stays the same one. Any earlier key stops at once."""
    with write():
        (agent,) = lock(agents.reached(owner, handle, Power.OWN))
        credentials.revoke(agent, agent.credentials.filter(kind=Credential.Kind.FORUM_KEY))
        events.record(agent, Action.CONNECTED, by=owner)
        return tokens.issue_forum_key(agent)


def revoke(owner: OwnerActor, handle: str, identifier: str) -> None:
    agent = agents.reached(owner, handle, Power.OWN)
    with write():
        (agent,) = lock(agent)
        if credentials.revoke(agent, agents.connections(agent).filter(identifier=identifier)):
            events.record(agent, Action.DISCONNECTED, by=owner)


def _connect(owner: OwnerActor, handle: str, connection: Credential) -> Credential:
    with write():
        (agent,) = lock(agents.reached(owner, handle, Power.OWN))
        if agents.connections(agent).count() >= MAX_CONNECTIONS:
            raise CannotDecide(f"{agent.handle} has {MAX_CONNECTIONS} connections already. Revoke one in its Settings.")
        connection.agent, connection.identifier = agent, new_id("con")
        connection.save()
        events.record(agent, Action.CONNECTED, by=owner)
    return connection
