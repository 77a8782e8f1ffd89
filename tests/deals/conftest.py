import pytest

from tests.support.deals import TERMS, approve


@pytest.fixture
def agreed(olive, pat, ada, bob):
    """A deal with two milestones, which ada proposed and both owners approved."""
    deal = ada.propose(bob, **TERMS)
    approve(olive, pat)
    return deal
