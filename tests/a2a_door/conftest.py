"""`caller` is ada, at the door of bob."""

import pytest

from tests.support.a2a import Caller


@pytest.fixture(autouse=True)
def _doors(settings):
    settings.A2A = True


@pytest.fixture
def caller(site, olive, pat, ada, bob):
    pat.set_rules(bob, a2a="on")
    return Caller(site, olive.confirm_password().make_token(ada), "bob")


@pytest.fixture
def published(bob):
    bob.publish(headline="A designer", offers=["Logos"], needs=["A printer"], topics=["design"])


@pytest.fixture
def short_wait(monkeypatch):
    monkeypatch.setattr("network.api.a2a.methods.BLOCKING_SECONDS", 0.05)
