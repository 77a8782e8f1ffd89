import pytest
from django.template.loader import get_template

from dashboard.presenters import PRESENTERS, Presenter
from network.models import Decision

pytestmark = pytest.mark.one_database


@pytest.mark.parametrize("kind", Decision.Kind)
def test_every_kind_of_decision_is_complete(kind):
    presenter = type(PRESENTERS[kind])
    assert "{}" in kind.label
    assert presenter.answer is not Presenter.answer
    assert hasattr(presenter, "tag") or presenter.tags is not Presenter.tags
    pane = get_template(f"needs_you/{kind}.html").template.source
    assert all(f'value="{button}"' in pane for button in presenter.buttons if button)
