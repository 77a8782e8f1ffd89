"""Registers OAuth clients whose client_id is the https address of a client ID metadata document.

django-oauth-toolkit's own support stays off. It fetches for anonymous callers at the token endpoint and inside
transactions, does not limit redirects as we do, and refuses documents that also list a grant type or an authentication
method that this server lacks, such as ChatGPT's.
"""

import threading
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone
from oauth2_provider.models import Application

from network import limits
from network.actions import budgets
from network.actions.auth import oauth_clients
from network.actors import OwnerActor
from network.db.transactions import write
from network.outbound import addresses, fetching
from network.protocol import bodies
from network.protocol.errors import BadJson, InvalidInput, RateLimited
from network.protocol.requests import validated

MAX_ADDRESS_LENGTH = 255  # what the toolkit's column holds
MAX_BYTES = 16_000
FETCH_SECONDS = 5
CACHE_LIFETIME = timedelta(minutes=5)

# A fetch holds one of the threads that serve pages, and slow hosts must leave the others free for Pause.
_fetch_slots = threading.BoundedSemaphore(2)


class UnusableDocument(Exception):
    """A client's document cannot be used. The message is for the consent page, and quotes nothing from it."""


class ClientDocument(oauth_clients.ClientDescription):
    client_id: str
    token_endpoint_auth_method: str | None = None
    token_endpoint_auth_methods_supported: list[str] | None = None

    @property
    def can_be_public(self) -> bool:
        methods = [self.token_endpoint_auth_method or "none", *(self.token_endpoint_auth_methods_supported or [])]
        return "none" in methods


def is_document_address(client_id: str) -> bool:
    return client_id.startswith("https://")


def register(owner: OwnerActor, address: str) -> None:
    """Store the client as its document describes it, unless a fresh copy is stored. Raises UnusableDocument."""
    if not settings.MCP_CLIENT_DOCUMENTS:
        raise UnusableDocument("This server does not read such documents.")
    _check_address(address)
    if Application.objects.filter(client_id=address, cimd_expires_at__gt=timezone.now()).exists():
        return
    try:
        budgets.spend(limits.OAUTH_CLIENTS, f"user {owner.user.pk}")
        fields = oauth_clients.client_fields(_fetch(address), is_public=True)
    except (InvalidInput, RateLimited) as refusal:
        raise UnusableDocument(refusal.message) from None
    fields |= {
        "registration_source": Application.RegistrationSource.CIMD,
        "cimd_expires_at": timezone.now() + CACHE_LIFETIME,
    }
    with write():
        Application.objects.update_or_create(fields, client_id=address)


def _check_address(address: str) -> None:
    if len(address) > MAX_ADDRESS_LENGTH:
        raise UnusableDocument(f"The address should be {MAX_ADDRESS_LENGTH} characters at most.")
    try:
        addresses.parse(address, allow_private=False)
    except addresses.BadAddress as problem:
        raise UnusableDocument(f"The address {problem}.") from None
    path = urlsplit(address).path
    if not path or "#" in address or {".", ".."} & set(path.split("/")):
        raise UnusableDocument("The address should have a path, with no . or .. in it, and no fragment.")


def _fetch(address: str) -> ClientDocument:
    if not _fetch_slots.acquire(blocking=False):
        raise UnusableDocument("The server is busy with others. Reload this page in a few seconds.")
    try:
        reply = fetching.get_public(address, {"Accept": "application/json"}, seconds=FETCH_SECONDS, max_bytes=MAX_BYTES)
    except fetching.Unfetched as problem:
        raise UnusableDocument(str(problem)) from None
    finally:
        _fetch_slots.release()
    if reply.status != 200:
        raise UnusableDocument(f"Its host answered with status {reply.status}.")
    try:
        document = validated(ClientDocument, bodies.parse(reply.body))
    except BadJson:
        raise UnusableDocument("It is not JSON.") from None
    if document.client_id != address:
        raise UnusableDocument("Its client_id is not the address that it came from.")
    if not document.can_be_public:
        raise UnusableDocument("It should allow the token_endpoint_auth_method none.")
    return document
