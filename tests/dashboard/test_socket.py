import pytest
from websockets.exceptions import InvalidStatus

from tests.support.samples import EMAIL
from tests.support.sockets import drain, open_socket

pytestmark = pytest.mark.one_database


def test_it_says_changed_and_nothing_more_and_only_to_the_owner(site, olive, pat, ada, bob):
    with open_socket(site, olive) as hers, open_socket(site, pat) as his:
        drain(his)
        drain(hers)
        ada.send(bob, f"Write to {EMAIL}")
        assert hers.recv(timeout=20) == "changed"
        with pytest.raises(TimeoutError):
            his.recv(timeout=0.3)


def test_it_follows_an_agent_that_is_claimed_later(site, olive, stray):
    with open_socket(site, olive) as socket:
        olive.claim(stray)
        assert socket.recv(timeout=20) == "changed"
        drain(socket)
        stray.ask("May I?")
        assert socket.recv(timeout=20) == "changed"


@pytest.mark.parametrize(
    "fault", [{"origin": "https://example.org"}, {"origin": "http://["}, {"path": "/api/net/inbox"}]
)
def test_other_origins_and_paths_are_refused(site, olive, fault):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(site, olive, **fault)


def test_a_visitor_is_refused(site, visitor):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(site, visitor)


def test_it_closes_at_the_first_news_after_signing_out(site, olive, ada):
    with open_socket(site, olive) as socket:
        olive.press("/accounts/logout/", "Sign out")
        ada.ask("May I?")
        assert list(socket) == ["changed"]
