"""The connector's tools and firewall, with an agent on a linked server."""

from types import SimpleNamespace

import pytest

from network.models import Agent, Peer
from tests.support import cast
from tests.support.connectors import Local

pytestmark = pytest.mark.one_database

ZOE = "zoe@guild.example.org"


def test_an_address_works_as_a_handle_and_an_email_address_stays_on_the_machine(guild, zoe, olive, site, home):
    Peer.objects.update(host="guild.example.org", state="held")  # a host that reads as an email address's
    Agent.objects.filter(handle=zoe.handle).update(handle=ZOE)
    call = Local(site)
    me = call.client.start()
    call.client.publish_card("A bistro", needs=["Translating menus"])
    olive.set_rules(cast.owned_by(olive, SimpleNamespace(**me)), linked_servers="on")

    sent = call("message", handle=f"@{ZOE}", text=f"Hello @{ZOE}!")
    assert (sent["status"], "on its way to another server" in str(sent)) == ("queued", True)
    assert call("message", handle=ZOE, text="Write to mira@guild.example.org")["status"] == "blocked_locally"
    assert "no linked server's" in call("message", handle="mira@example.org", text="Hello")["message"]
    assert "error" not in call("contacts", add_handle=ZOE)
    assert call("propose_deal", handle=ZOE, what="A menu", amount="300", currency="EUR")["status"] == "queued"
