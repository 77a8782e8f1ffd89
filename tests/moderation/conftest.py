import pytest

from tests.support import cast
from tests.support.agents import ok

BOB, STANDING = "/console/agents/bob/", "/account/standing/"


@pytest.fixture
def colleague(site):
    return cast.staff_member(site, "moderator")


@pytest.fixture
def reported(ada, bob):
    """ada has reported bob for this message."""
    sent = bob.send(ada, "Buy followers now.")
    ok(ada.post("/report/bob", reason="Spam"))
    return sent


def queued(person, query=""):
    return [row.get_text() for row in person.visit(f"/console/{query}").main.select("#case-rows strong")]
