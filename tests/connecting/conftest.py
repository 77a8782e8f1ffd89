"""`cleo` is olive's agent on the connector, and `remote` is ada over /mcp."""

from types import SimpleNamespace

import pytest

from tests.support import cast
from tests.support.connectors import Local
from tests.support.meddling import Meddler
from tests.support.oauth import OAuthClient, Remote


@pytest.fixture
def meddler(site):
    server = Meddler(site)
    yield server
    server.stop()


@pytest.fixture
def cleo(home, meddler, olive):
    local = Local(meddler.url)
    local.handle = "cleo"
    cast.owned_by(olive, SimpleNamespace(**local("start", handle="cleo")))
    assert local("publish_card", headline="A designer")["card"]["visibility"] == "published"
    return local


@pytest.fixture
def client(site, olive):
    olive.confirm_password()
    return OAuthClient(site)


@pytest.fixture
def remote(site, olive, ada):
    return Remote(site, olive.confirm_password().make_token(ada))
