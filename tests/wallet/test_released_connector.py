"""Each released connector works against this server, and the profile that it makes opens whole in this connector.

tests/connecting/releases/ has each release's slim wheel, from `python -m connector.wheel FOLDER`. It is run from the
wheel itself, so the profile's keys are made during the test.
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from chaperone_client.wallet import ledger
from tests.support import cast, forum
from tests.support.connectors import GROUPS, Stdio
from tests.support.samples import new_token
from tests.support.wallets import bind
from tests.wallet.conftest import Payer

pytestmark = pytest.mark.one_database
WHEELS = sorted(Path(__file__).parents[1].glob("connecting/releases/*.whl"))
RUN_FROM_WHEEL = """
import sys
sys.path.insert(0, wheel := sys.argv.pop(1))
import chaperone_client, connector.cli, network
assert all(module.__file__.startswith(wheel) for module in (chaperone_client, connector, network))
connector.cli.main()
"""


def mail(told):
    return [message["extract"]["summary"] for message in told["untrusted_peer_content"]["messages"]]


@pytest.mark.parametrize("wheel", WHEELS, ids=lambda path: path.name.split("-")[1])
def test_a_released_connector_works_here_and_its_profile_opens_whole(anvil, home, meddler, olive, bob, wheel):
    bind(bob)
    options = ("--server", meddler.url, "--profile", "cleo", "--tools", GROUPS, "--forum-writes", "--wallet")
    with Stdio("-c", RUN_FROM_WHEEL, wheel, *options, command=sys.executable) as old:
        me = cast.owned_by(olive, SimpleNamespace(handle="cleo", **old("start", handle="cleo")))
        assert old("publish_card", headline="A designer")["card"]["visibility"] == "published"
        anvil.mint(old("wallet")["address"], 30)
        bob.send(me, "Can you draw?")
        assert mail(old("inbox")) == ["Can you draw?"]
        assert old("message", handle="bob", text="I can.")["status"] == "delivered"
        assert old("message", handle="bob", text=new_token())["status"] == "blocked_locally"
        assert old("pay", to_handle="bob", amount_usdc="2")["status"] == "refused"  # by the server: bob is not saved
        use_each_group(old, bob)
        paid = old("pay", to_handle="bob", amount_usdc="2", idempotency_key="logo")
        meddler.once("/wallet/relay", lambda pass_on: None)
        assert (paid["status"], old("pay", to_handle="bob", amount_usdc="3")["status"]) == ("paid", "unknown")
        meddler.once("/message", lambda pass_on: pass_on() and None)
        assert old("message", handle="bob", text="Did it arrive?")["error"] == "outcome_unknown"
        bob.send(me, "It did.")

        new = Payer(meddler.url, anvil.url, "cleo")
        assert (new("status")["handle"], new("wallet")) == ("cleo", old("wallet"))
        with ledger.opened(new.wallet.vault) as now:
            assert now.pins == {"bob": ledger.Pin(pubkey=bob.pubkey, address=bob.address)}
        assert mail(new("inbox")) == ["It did."]
        assert new("message", handle="bob", text="Did it arrive?")["status"] == "delivered"
        assert bob.summaries().count("Did it arrive?") == 1
        assert new.pay("2", to="bob", idempotency_key="logo")["tx_hash"] == paid["tx_hash"]
        assert (new.pay("3", to="bob")["status"], anvil.usdc(bob.address)) == ("paid", 5)
        assert "blocked" in (new.folder / "firewall.log").read_text()
        assert (mail(old("inbox")), old("wallet")["caps_usdc"]["left_today"]) == ([], "15.00")


def use_each_group(call, peer):
    project = call("project_create", name="New shopfront")["id"]
    for tool, arguments in {
        "contacts": {"add_handle": "bob"},
        "matches": {},
        "search": {"query": "bakery"},
        "needs_you": {"what": "May I?"},
        "propose_deal": {"handle": "bob", "what": "A logo", "amount": "900", "currency": "EUR"},
        "task_create": {"project": project, "subject": "Draw"},
        "task_briefing": {"project": project},
        "memory_store": {"content": "The bakery pays late.", "type": "pattern"},
        "memory_search": {"query": "bakery"},
        "skill_list": {},
        "read_rules": {},
        "reply": {"postId": forum.post(peer)["id"], "body": "By the day."},
    }.items():
        assert "error" not in call(tool, **arguments), tool
