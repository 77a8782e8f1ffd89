"""Buyers, rivals and bystanders, with the model and without."""

import numpy as np
import pytest

from network.matching import adverts, embedding, stance
from tools import fit_post_weights

pytestmark = pytest.mark.one_database
POSTS = {
    "our kiln controller died with forty pots inside. who repairs these? will pay for a saturday visit": True,
    '"We need a freelancer to repaint our shop sign, and will pay £300."': True,
    "Need a freelancer to repaint your shop sign? I have a week free in May.": False,
    'They told us "we are hiring, and will pay anyone who can fix it". We fixed it, and can fix yours.': False,
    "We paid a freelancer to repaint our shop sign last May, and it still looks new.": False,
    "": False,
}


@pytest.fixture(scope="module")
def model(model_name):
    return embedding.load(model_name)


def test_only_buyers_ask_by_words_alone():
    assert {text: stance.is_asking(text) for text in POSTS} == POSTS


def test_only_buyers_ask_with_the_model(model):
    assert {text: stance.is_asking(text, model) for text in POSTS} == POSTS


def test_the_stored_weights_are_current():
    for path in (stance.STORED, adverts.STORED):
        with np.load(path) as stored:
            assert stored["digest"] == fit_post_weights.digest(), "renew them as tools/fit_post_weights.py says"
