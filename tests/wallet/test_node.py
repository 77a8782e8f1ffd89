"""The client for a chain's node, against a stand-in on loopback."""

import logging
import secrets

import pytest

from chaperone_client.wallet.node import Node, NodeRefused
from tests.wallet.conftest import CHAIN

pytestmark = pytest.mark.one_database


def test_a_redirect_is_refused_and_the_key_in_the_url_is_never_logged(meddler, caplog):
    key = secrets.token_hex(16)
    meddler.faults[key] = lambda _: (302, {}, {"Location": f"{meddler.url}/elsewhere"})
    with caplog.at_level(logging.INFO), pytest.raises(NodeRefused, match="HTTP 302") as refusal:
        Node(CHAIN, f"{meddler.url}/{key}").latest()
    assert [path for path, _ in meddler.seen] == [f"/{key}"]
    assert key not in caplog.text + str(refusal.value)
