"""ada leads `project`, and bob is in it. `quinn` owns `cy`, who is not."""

from dataclasses import replace

import pytest

from network import limits
from tests.support import cast
from tests.support.projects import Project


@pytest.fixture
def project(ada, bob, pat):
    return Project(ada).admit(bob, pat)


@pytest.fixture
def quinn(site):
    return cast.signed_in(site)


@pytest.fixture
def cy(new_agent, quinn):
    return cast.owned_by(quinn, new_agent("cyd").join())


@pytest.fixture
def cap(monkeypatch):
    return lambda name, most: monkeypatch.setattr(limits, name, replace(getattr(limits, name), most=most))
