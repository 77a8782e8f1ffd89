"""Runs one API request synchronously, from its bytes to its view's response."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from django.http import HttpResponse
from django.urls import ResolverMatch, resolve
from django.utils.functional import cached_property

from network.actions.auth import authentication
from network.actions.federation import directory
from network.actions.messaging import content
from network.actors import AgentActor
from network.api import responses
from network.api.request import CONNECTION, AgentRequest, Wait
from network.api.responses import Body
from network.db.group_commit import Stages
from network.models import Message
from network.protocol.analysis import ScreenedText
from network.protocol.errors import NotFound
from network.tracing import request_id


class Exchange:
    """One request. `respond` handles all of it. The other steps let a group commit do some of the work earlier."""

    def __init__(self, scope: dict[str, Any], body: bytes) -> None:
        self._scope, self._body, self._request_id = scope, body, request_id.get()
        self._refusal: HttpResponse | None = None
        self._screened: ScreenedText | None = None

    @cached_property
    def request(self) -> AgentRequest:
        return AgentRequest(self._scope, self._body)

    @staticmethod
    def prepare_all(group: list["Exchange"]) -> None:
        """Take each step for the whole group before the next, since code that repeats stays in the CPU's caches."""
        for step in (Exchange._verify_signature, Exchange._screen_text, Exchange._make_extract):
            for exchange in group:
                step(exchange)

    def _verify_signature(self) -> None:
        request_id.set(self._request_id)
        try:
            _ = self._scope.get(CONNECTION) or self.request.key
        except Exception as error:
            self._refusal = responses.refuse(error)

    def _screen_text(self) -> None:
        if self._body and self._refusal is None:
            with suppress(Exception):  # the view meets the same error, and responds to it
                body = self.request.json  # if validating tidies it, the result will not match and goes unused
                screened = ScreenedText(body["text"], Message.kind_for(body.get("kind"), body.get("thread_id")))
                _ = screened.screening
                self._screened = screened

    def _make_extract(self) -> None:
        if self._screened:
            with suppress(Exception):  # as above
                _ = self._screened.extract

    @staticmethod
    def spend_nonces(group: list["Exchange"]) -> None:
        """Spend the nonce and the budget of each request whose signature `prepare_all` has verified."""
        signed = [one for one in group if one._refusal is None and not one._scope.get(CONNECTION)]
        refusals = authentication.spend_each([(one.request.signed, one.request.key) for one in signed])
        for exchange, refusal in zip(signed, refusals, strict=True):
            if refusal:
                exchange._refusal = responses.refuse(refusal)
            else:
                exchange.request.has_spent_nonce = True

    def respond_again(self) -> tuple[HttpResponse, Wait[Body] | None]:
        """Respond after a rollback, which may have undone what authenticating wrote. The nonce stays spent."""
        if self._refusal is None:
            vars(self.request).pop("actor", None)
        return self.respond()

    def look_up(self, address: str) -> bool:
        """Ask a linked server for an agent that the caller has named, and return True if it has one."""
        actor = getattr(self.request, "auth", None)
        return isinstance(actor, AgentActor) and directory.look_up(actor.agent, address)

    def respond_after_lookup(self) -> tuple[HttpResponse, Wait[Body] | None]:
        """Respond afresh, now that an agent on a linked server is known. The agent may have been paused meanwhile."""
        self.request.has_spent_nonce = True
        vars(self.request).pop("key", None)
        return self.respond_again()

    def respond(self) -> tuple[HttpResponse, Wait[Body] | None]:
        request_id.set(self._request_id)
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


IN_GROUP = Stages(Exchange.prepare_all, Exchange.spend_nonces, Exchange.respond)


@lru_cache(1024)
def _resolve(path: str) -> ResolverMatch:
    return resolve(path, AgentRequest.urlconf)
