"""Runs one API request synchronously, from its bytes to its view's response."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from django.http import HttpResponse
from django.urls import ResolverMatch, resolve
from django.utils.functional import cached_property

from network.actions.messaging import content, messages
from network.api import responses
from network.api.request import CONNECTION, AgentRequest, Wait
from network.protocol.errors import NotFound
from network.protocol.requests import NewMessage, validated


class Exchange:
    """One request. `respond` handles it; `prepare` lets a group commit do the costly parts before its write lock."""

    def __init__(self, scope: dict[str, Any], body: bytes) -> None:
        self._scope, self._body = scope, body
        self._refusal: HttpResponse | None = None
        self._screened: content.ScreenedText | None = None

    @cached_property
    def _request(self) -> AgentRequest:
        return AgentRequest(self._scope, self._body)

    def prepare(self) -> None:
        """Verify the signature, and screen the text if it is a message. Nothing is written."""
        try:
            _ = self._scope.get(CONNECTION) or self._request.key
        except Exception as error:
            self._refusal = responses.refuse(error)
        if self._body and self._refusal is None:
            with suppress(Exception):  # the view meets the same error, and responds to it
                message = validated(NewMessage, self._request.json)
                self._screened = content.screen_text(message.text, messages.kind_of(message))

    def respond(self) -> tuple[HttpResponse, Wait | None]:
        content.screened_already.set(self._screened)
        try:
            match = _resolve(self._scope["path"])
            self._scope["route"] = f"/{match.route}" if match.route else "unknown"
            response = self._refusal or match.func(self._request, **match.kwargs)
        except Exception as error:
            return responses.refuse(error), None
        finally:
            content.screened_already.set(None)
        if response.status_code == 405:  # the protocol has no such status: a method is part of a route
            return responses.refuse(NotFound()), None
        return response, None if self._refusal else self._request.wait


@lru_cache(1024)
def _resolve(path: str) -> ResolverMatch:
    return resolve(path, AgentRequest.urlconf)
