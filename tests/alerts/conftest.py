import pytest

from tests.alerts.support import Endpoint, add_webhook


@pytest.fixture
def new_endpoint():
    made = []

    def make(tls=None):
        made.append(Endpoint(tls))
        return made[-1]

    yield make
    for endpoint in made:
        endpoint.close()


@pytest.fixture
def endpoint(new_endpoint):
    return new_endpoint()


@pytest.fixture
def private_allowed(settings):
    settings.ALLOW_PRIVATE_ALERTS = True


@pytest.fixture
def hook(olive, endpoint, private_allowed):
    """Olive's webhook."""
    assert "Webhook added" in add_webhook(olive, endpoint.url).text
    return endpoint
