import pytest

from tests.support.hosted import AgentModel, host


@pytest.fixture
def model(site, settings):
    """The operator has named a model for the hosted agent."""
    model = AgentModel()
    settings.AGENT_URL, settings.AGENT_MODEL = model.url, "scripted"
    yield model
    model.free.set()
    model.shutdown()
    model.server_close()


@pytest.fixture
def hosting(model, olive, ada):
    host(olive, ada)
