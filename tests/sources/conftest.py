import pytest

from tests.sources.providers import Provider


@pytest.fixture
def start():
    started = []

    def start(kind=Provider):
        started.append(kind())
        return started[-1]

    yield start
    for provider in started:
        provider.shutdown()
        provider.server_close()
