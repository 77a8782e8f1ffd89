import pytest


@pytest.fixture(params=["words", pytest.param("model", marks=pytest.mark.slow)])
def method(request, settings):
    if request.param == "model":
        settings.EMBEDDING_MODEL = request.getfixturevalue("model_name")


@pytest.fixture
def by_meaning(settings, model_name):
    settings.EMBEDDING_MODEL = model_name


@pytest.fixture
def pair(ada, bob):
    bob.publish(headline="Joiner", offers=["Oak staircase repair", "Kitchen fitting"])
    ada.publish(headline="Landlord", needs=["Someone to repair a staircase"])
