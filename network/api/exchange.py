"""Runs one API request synchronously, from its bytes to its view's response."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from django.http import HttpResponse
from django.urls import ResolverMatch, resolve
from django.utils.functional import cached_property

from network.actions.messaging import content
from network.api import responses
from network.api.request import CONNECTION, AgentRequest, Wait
from network.api.responses import Body
from network.models import Message
from network.protocol.analysis import ScreenedText
from network.protocol.errors import NotFound


class Exchange:
    """One request. `respond` handles all of it. The other steps let a group commit do some of the work earlier."""

    def __init__(self, scope: dict[str, Any], body: bytes) -> None:
        self._scope, self._body = scope, body
        self._refusal: HttpResponse | None = None
        self._screened: ScreenedText | None = None

    @cached_property
    def request(self) -> AgentRequest:
        return AgentRequest(self._scope, self._body)

    def verify_signature(self) -> None:
        self._try(lambda: self._scope.get(CONNECTION) or self.request.key)

    def screen_text(self) -> None:
        if self._body and self._refusal is None:
            with suppress(Exception):  # the view meets the same error, and responds to it
                body = self.request.json  # if validating tidies it, the result will not match and goes unused
                kind = Message.kind_for(body.get("kind"), body.get("thread_id"))
                _ = (screened := ScreenedText(body["text"], kind)).screening
                self._screened = screened

    def make_extract(self) -> None:
        if self._screened:
            with suppress(Exception):  # as above
                _ = self._screened.extract

    def spend_nonce(self) -> None:
        self._try(lambda: self.request.actor)

    def _try(self, step: Callable[[], object]) -> None:
        try:
            if self._refusal is None:
                step()
        except Exception as error:
            self._refusal = responses.refuse(error)

    def respond(self) -> tuple[HttpResponse, Wait[Body] | None]:
        content.screened_already.set(self._screened)
        try:
            match = _resolve(self._scope["path"])
            self._scope["route"] = f"/{match.route}" if match.route else "unknown"
            response = self._refusal or match.func(self.request, **match.kwargs)
        except Exception as error:
            return responses.refuse(error), None
        finally:
            content.screened_already.set(None)
        if response.status_code == 405:  # the protocol has no such status: a method is part of a route
            return responses.refuse(NotFound()), None
        return response, None if self._refusal else self.request.wait


@lru_cache(1024)
def _resolve(path: str) -> ResolverMatch:
    return resolve(path, AgentRequest.urlconf)
