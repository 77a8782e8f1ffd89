"""Which card a post is a lead for, without a database."""

import numpy as np
import pytest

from network.matching import catalogue, embedding, emphasis, landmarks, ranking
from network.matching.index import EmbeddedLine, LineIndex
from network.matching.trades import Trades

pytestmark = pytest.mark.one_database
CARDS = {
    "florist": ["Wedding flowers and bouquets"],
    "payroll": ["Payroll for small firms"],
    "access": ["Accessibility audits of websites"],
    "several": ["Chess coaching", "Dog training", "Piano tuning"],
    "unlisted": ["Falconry displays"],
}


@pytest.fixture(scope="module")
def model(model_name):
    return embedding.load(model_name)


def shelve(line_store, model, document, texts):
    line_store.replace(
        document, [EmbeddedLine.of(*each, document=document) for each in zip(texts, model.embed(texts), strict=True)]
    )


@pytest.fixture
def index(model):
    index = LineIndex()
    index.trades = Trades(model)
    for card, offers in enumerate(CARDS.values()):
        shelve(index.offers, model, card, offers)
    return index


@pytest.mark.parametrize(
    ("passages", "card"),
    [
        (["A customer wants a VPAT from us. Who can write one?"], "access"),
        (["Our puppy barks at every visitor.", "Who can teach him manners?"], "several"),
        (["We want to book a falconry display for the village fair."], "unlisted"),
        (["We need a juggler for the village fair."], None),
    ],
)
def test_a_post_is_a_lead_for_the_trade_it_wants_and_alike_from_both_sides(index, model, passages, card):
    shelve(index.posts, model, 1, passages)
    fits = ranking.cards_for_post(index, 1)
    assert [list(CARDS)[number] for number in fits] == ([card] if card else [])
    for number, fit in fits.items():
        assert ranking.posts_for_card(index, number)[1].score == pytest.approx(fit.score, abs=0.002)


def test_the_trade_that_is_asked_for_comes_before_the_authors_own(index, model):
    shelve(index.posts, model, 1, ["I'm a florist, and I need someone to do the payslips."])
    best = max(ranking.cards_for_post(index, 1).values(), key=lambda fit: fit.score)
    assert list(CARDS)[best.offer.document] == "payroll"


def test_a_line_without_a_vector_or_without_words_does_not_hide_the_others(index, model):
    asking = "We need someone to run our payroll."
    pending, empty, whole = (
        EmbeddedLine.of("Flowers", None),
        *map(EmbeddedLine.of, ["?", asking], model.embed(["?", asking])),
    )
    index.posts.replace(0, [pending, empty, whole])
    assert [fit.need.text for fit in ranking.cards_for_post(index, 0).values()] == [asking]


def test_what_is_asked_for_counts_more_than_who_asks_or_what_is_done():
    weights = emphasis.of("I’m a baker. The logo is done, but we need a mural. Oak walls.")
    assert weights["mural"] > weights["oak"] > weights["baker"] == weights["logo"]


def test_the_stored_landmarks_are_current_and_serve_no_other_model_or_trades(model, monkeypatch):
    class Other:
        def embed(self, texts):
            return [np.roll(vector, 1) for vector in model.embed(texts)]

    assert landmarks.stored_for(model), "renew them as tools/embed_trades.py says"
    assert landmarks.stored_for(Other()) is None
    fewer = catalogue.trades()[:-1]
    monkeypatch.setattr(catalogue, "trades", lambda: fewer)
    assert landmarks.stored_for(model) is None
