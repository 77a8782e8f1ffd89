"""Receives the one form that may be large: an owner's message with files."""

import asyncio
import io
import re
from functools import partial
from importlib import import_module
from typing import IO, Any

from asgiref.typing import ASGIReceiveCallable, ASGIReceiveEvent, ASGISendCallable
from django.conf import settings
from django.contrib import auth
from django.core.handlers.asgi import ASGIRequest

from chaperone.server import bodies
from chaperone.server.connections import OWN_CONNECTION
from chaperone.server.page_threads import PageThreads
from chaperone.server.places import Places
from dashboard.views import errors
from network import limits
from network.api import responses
from network.api.gateway import Gateway, write
from network.api.request import replaying
from network.file_store import spooling
from network.protocol.bodies import MAX_BODY_BYTES
from network.protocol.errors import OwnerRequired, TooLarge
from network.protocol.fields import MAX_FILES
from network.protocol.files import MAX_FILE_BYTES

MAX_FORM_BYTES = MAX_FILES * MAX_FILE_BYTES + MAX_BODY_BYTES
TOO_LARGE = f"Nothing was sent. Go back, and attach at most {MAX_FILES} files of 10 MB each."
CHUNK_BYTES = 256 * 1024

_PATH = re.compile(r"/agents/[^/]+/conversations/[^/]+/")


def is_form_with_files(scope: dict[str, Any]) -> bool:
    if scope["method"] != "POST" or not _PATH.fullmatch(scope["path"]):
        return False
    return any(name == b"content-type" and value.startswith(b"multipart/") for name, value in scope["headers"])


class FormUploads:
    """An ASGI application that spools a signed-in person's form, and only then gives it a thread."""

    def __init__(self, gateway: Gateway, pages: PageThreads) -> None:
        self._gateway, self._pages = gateway, pages
        self._places = Places(limits.FORMS_AT_ONCE, limits.OWNER_FORMS_AT_ONCE)

    async def __call__(self, scope: dict[str, Any], receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        try:
            if bodies.declared_length(scope) <= MAX_BODY_BYTES:
                await self._pages.for_files(scope, replaying(await bodies.read(scope, receive), receive), send)
                return
            if bodies.declared_length(scope) > MAX_FORM_BYTES:
                raise TooLarge(TOO_LARGE)
            person = await self._gateway.on_thread(partial(_signed_in, scope))
            with self._places.one_for(person), spooling.new_file() as form:
                await bodies.spool(scope, receive, form, MAX_FORM_BYTES, TOO_LARGE)
                await self._pages.for_files(scope, partial(_next_event, form), send)
        except bodies.Disconnected:
            return
        except Exception as error:
            scope[OWN_CONNECTION].linger()
            await write(errors.refusal_page(responses.as_refusal(error)), send)


def _signed_in(scope: dict[str, Any]) -> int:
    """Return the id of the person whose session this is. It only earns room on the disk: the view checks the rest."""
    request = ASGIRequest(scope, io.BytesIO())
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    if (person := auth.get_user(request).pk) is None:
        raise OwnerRequired("Nothing was sent, because you are not signed in. Sign in, and send it again.")
    return int(person)


async def _next_event(form: IO[bytes]) -> ASGIReceiveEvent:
    chunk = await asyncio.to_thread(form.read, CHUNK_BYTES)
    return {"type": "http.request", "body": chunk, "more_body": bool(chunk)}
