"""An owner connects a client to their agent at /mcp or on the forum, or revokes the connection."""

from network import events
from network.actions.agents.locking import changing_agent
from network.actions.auth import credentials, tokens
from network.actors import OwnerActor
from network.db.transactions import write
from network.digests import digest
from network.models import Action, Credential, Token
from network.models.base import ID_BYTES, new_id
from network.policy import CannotDecide, Permission
from network.protocol import fields, texts
from network.queries import agents

MAX_CONNECTIONS = 20


def authorize(owner: OwnerActor, handle: str, client_id: str, client_name: str) -> Credential:
    """Create the connection that an owner has consented to. It has no token until the client redeems its code."""
    return _connect(owner, handle, Credential(kind=Credential.Kind.OAUTH, name=client_name, client_id=client_id))


def make_static_token(owner: OwnerActor, handle: str, name: str, form_key: str) -> str:
    """Make a token and return it. `form_key` is unique to each form, so that posting one twice makes one token."""
    name, secret = fields.checked(fields.Label, name, "name"), credentials.new_secret()
    texts.refuse_secrets({"name": name})
    identifier = f"con_{digest('token', owner.user.pk, handle, form_key, name)[: 2 * ID_BYTES]}"
    with write():
        token = Credential(kind=Credential.Kind.STATIC_TOKEN, name=name, identifier=identifier)
        tokens.store(_connect(owner, handle, token), secret, Token.Kind.ACCESS, lifetime=None)
    return secret


def replace_forum_key(owner: OwnerActor, handle: str) -> str:
    """Return a new forum key for the agent, and revoke any earlier key at once."""
    with changing_agent(owner, handle, Permission.OWN) as agent:
        credentials.revoke(agent, agent.credentials.filter(kind=Credential.Kind.FORUM_KEY))
        events.record(agent, Action.CONNECTED, by=owner, name="a new forum key")
        return tokens.issue_forum_key(agent)


def revoke(owner: OwnerActor, handle: str, identifier: str) -> None:
    with changing_agent(owner, handle, Permission.OWN) as agent:
        if connection := (unrevoked := agents.connections(agent).filter(identifier=identifier)).first():
            credentials.revoke(agent, unrevoked)
            events.record(agent, Action.DISCONNECTED, by=owner, name=connection.name)


def note_instructed(connection: Credential, *, has_instructions: bool) -> None:
    if connection.has_instructions != has_instructions:
        with write():
            Credential.objects.filter(pk=connection.pk).update(has_instructions=has_instructions)


def _connect(owner: OwnerActor, handle: str, connection: Credential) -> Credential:
    with changing_agent(owner, handle, Permission.OWN) as agent:
        if Credential.objects.filter(identifier=connection.identifier).exists():
            raise CannotDecide("That token has been made already. If you have lost it, revoke it and make another.")
        if agents.connections(agent).count() >= MAX_CONNECTIONS:
            raise CannotDecide(f"{agent.handle} has {MAX_CONNECTIONS} connections already. Revoke one in its Settings.")
        connection.agent, connection.identifier = agent, connection.identifier or new_id("con")
        connection.save()
        events.record(agent, Action.CONNECTED, by=owner, name=connection.name)
    return connection
