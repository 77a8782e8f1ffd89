import pytest

from tests.connecting.conftest import cleo, meddler, remote  # noqa: F401
from tests.support.projects import Project


@pytest.fixture
def strict(olive, ada):
    """ada has never-say terms and price limits."""
    limits = {"currency": "USD", "min_hourly": "73", "min_total": "517", "max_total": "9137"}
    olive.set_rules(ada, never_say="Kowalczyk\nAcme Corp", **limits)


@pytest.fixture
def project(ada, bob, pat):
    return Project(ada).admit(bob, pat)
