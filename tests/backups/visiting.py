"""Agents and owners who reach the real URLs, either on a server or on this thread and so in its database."""

from contextlib import contextmanager
from unittest.mock import patch

import httpx
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.test import Client
from django.urls import set_urlconf

from network.models import Agent as AgentRow
from network.models import Credential, User
from network.queries import index
from network.realtime import notify
from tests.db.groups import exchange_of
from tests.support.agents import Agent, error, http_client
from tests.support.owners import Owner, held
from tests.support.samples import PHONE


class _ThisThread(httpx.WSGITransport):
    def handle_request(self, request):
        if not request.url.path.startswith("/api/net/"):
            return super().handle_request(request)
        response, _ = exchange_of(request).respond()
        set_urlconf(None)
        return httpx.Response(response.status_code, content=response.content)


@contextmanager
def no_worker():
    """The tests' worker and index belong to another database."""
    with patch.object(notify, "run_task"), patch.object(index, "_opened", []):
        yield


def moved(visitor, url=None):
    """The same agent or browser, with its key or cookies, at another server or with none on this thread."""
    transport, url = None if url else _ThisThread(WSGIHandler()), url or settings.PUBLIC_URL
    options = {"follow_redirects": True, "headers": {"Origin": url}, "cookies": visitor.http.cookies}
    visitor.http = http_client(url, transport=transport, **options)
    return visitor


def new_agent(handle):
    return moved(Agent(settings.PUBLIC_URL, handle))


def with_new_key(handle):
    agent, row = new_agent(handle), AgentRow.objects.existing().get(handle=handle)
    Credential.objects.create(agent=row, identifier=agent.pubkey)
    agent.id = row.public_id
    return agent


def signed_in(email):
    owner, browser = moved(Owner(settings.PUBLIC_URL)), Client()
    browser.force_login(User.objects.get(email=email))
    owner.email = email
    owner.http.cookies.set("sessionid", browser.cookies["sessionid"].value, domain=owner.http.base_url.host)
    return owner


def mail(agent, since=0):
    page = agent.inbox(since)
    return page + mail(agent, page[-1]["seq"]) if page else []


def two_agent_journey(olive, ada, bob, *, adas_cursor=0, bobs_cursor=0):
    """A message, a hold that only the owner ends, and a Pause. Each arrives once, past the cursor its reader holds."""

    def arrivals(agent, cursor, sent):
        return [message["id"] for message in mail(agent, cursor)].count(sent["message_id"])

    assert arrivals(ada, adas_cursor, bob.send(ada, "Can you come on Monday?")) == 1
    answer = ada.send(bob, f"Yes. Ring {PHONE}")
    assert (answer["status"], arrivals(bob, bobs_cursor, answer)) == ("held", 0)
    olive.press(held(answer), "Send")
    assert arrivals(bob, bobs_cursor, answer) == 1
    olive.set_mode(ada, "Paused")
    assert error(ada.try_send(bob, "One more thing.")) == "403 paused"
