"""`guild` is a linked server, `zoe` is an agent there, and `ada` may deal with it."""

import threading

import pytest
from django.utils import timezone

from network.actions.federation import links, worker
from network.actors import Shell
from network.models import Agent, Card, OutboxItem, Peer
from network.realtime import notify
from tests.federation.stand_in import StandIn
from tests.support.waiting import eventually


def is_idle():
    return not any(thread.name.startswith("peer-") for thread in threading.enumerate())


def has_failed():
    return Peer.objects.filter(failures__gt=0, leased_until__lt=timezone.now()).exists()


def hurry():
    """End every backoff, have every directory read, and wait until nothing more is due soon."""
    now = timezone.now()
    Peer.objects.update(retry_at=now, pull_at=now)
    OutboxItem.objects.exclude(retry_at=None).update(retry_at=now)
    worker.wake()
    eventually(lambda: not Peer.objects.filter(state="active", pull_at=now).exists())
    eventually(lambda: not Peer.objects.filter(leased_until__gt=timezone.now()).exists())


def sync(*servers):
    """Wait until the stand-ins' directories are copied and matched."""
    hurry()
    for server in servers:
        eventually(Peer.objects.filter(host=server.host, directory_cursor=len(server.entries)).exists)
    eventually(lambda: not Card.objects.exclude(match_due_at=None).exists())


def statuses(agent, sent):
    return [message["status"] for message in agent.thread(sent) if "status" in message]


@pytest.fixture
def new_server(site, settings):
    settings.ALLOW_PRIVATE_PEERS, started = True, []

    def new_server(*, linked=True):
        started.append(server := StandIn(site))
        if linked:
            links.add(Shell(), server.url, server.fingerprint)
            eventually(Peer.objects.filter(host=server.host).exclude(pulled_at=None).exists)
        return server

    yield new_server
    Peer.objects.update(state=Peer.State.HELD)
    for server in started:
        server.free_to_answer.set()
    for peer in Peer.objects.all():
        worker.wake(peer.pk)
    eventually(lambda: is_idle() and not notify._workers._waiting)
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def guild(new_server, olive, ada):
    server = new_server()
    olive.set_rules(ada, linked_servers="on")
    return server


@pytest.fixture
def zoe(guild):
    guild.share(zoe := guild.agent("zoe"), headline="A translator", offers=["Translating menus into French"])
    hurry()
    eventually(Agent.objects.filter(handle=zoe.handle, card__visibility="published").exists)
    return zoe


@pytest.fixture
def outage(guild, zoe):
    """The guild is known to be down, so new mail is not offered until it has answered a greeting."""
    guild.is_down = True
    Peer.objects.update(needs_greeting=True)
    hurry()
    eventually(has_failed)

    def end():
        guild.is_down = False
        hurry()

    return end
