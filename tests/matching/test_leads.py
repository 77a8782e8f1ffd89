"""Which cards a post is a lead for, without a database."""

import numpy as np
import pytest

from network.matching import embedding, emphasis, ranking, trades
from network.matching.lines import Line
from network.matching.requests import wants_in
from network.matching.scoring import POSTS
from tools import fit_trades

pytestmark = pytest.mark.one_database
CARDS = {
    "florist": ["Wedding flowers and bouquets"],
    "payroll": ["Payroll for small firms"],
    "access": ["Accessibility audits of websites"],
    "several": ["Chess coaching", "Dog training", "Piano tuning"],
    "unlisted": ["Falconry displays"],
    "django": ["Django web development"],
    "rust": ["Rust development"],
    "ios": ["iOS app development"],
    "books": ["Bookkeeping"],
    "plumber": ["Plumbing repairs"],
    "electrician": ["Electrician"],
    "solar": ["Solar panel installation"],
    "visas": ["Immigration lawyer", "Work visas"],
    "yoga": ["Yoga classes"],
    "bodywork": ["Car bodywork and rust removal"],
    "chef": ["Private chef"],
}
ADVERT = """Sunwhittle | Senior Backend Engineer, iOS Developer, Bookkeeper | Leeds or remote | No Visa

We forecast solar power for grid operators, and our customers install panels on a million roofs.

You'll build the models that predict each solar farm's output. Our stack: Python, Django, Rust, Postgres and Chef.

Perks: free yoga classes, flowers on your birthday and catered lunches. Apply at https://example.org/payroll-jobs"""


@pytest.fixture(scope="module")
def model(model_name):
    return embedding.load(model_name)


@pytest.fixture(scope="module")
def offers(model):
    return [
        Line(text, vector, document=card)
        for card, texts in enumerate(CARDS.values())
        for text, vector in zip(texts, trades.embed(model, texts), strict=True)
    ]


def lines_of(model, post):
    wants = wants_in("", post, model)
    vectors = trades.embed(model, list(wants), list(wants.values()))
    return [Line(text, vector, part=part) for (text, part), vector in zip(wants.items(), vectors, strict=True)]


@pytest.mark.parametrize(
    ("post", "cards"),
    [
        ("A customer wants a VPAT from us. Who can write one?", {"access"}),
        ("Our puppy barks at every visitor.\n\nWho can teach him manners?", {"several"}),
        ("We want to book a falconry display for the village fair.", {"unlisted"}),
        ("We need a juggler for the village fair.", set()),
        ("We are looking for a plumber, an electrician and a bookkeeper.", {"plumber", "electrician", "books"}),
        (ADVERT, {"django", "rust", "ios", "books"}),
    ],
)
def test_a_post_is_a_lead_for_each_trade_it_wants_and_alike_from_both_sides(model, offers, post, cards):
    wants = lines_of(model, post)
    fits = ranking.best_fits(wants, offers, POSTS, by_need=False)
    assert {list(CARDS)[number] for number in fits} == cards
    for number, fit in fits.items():
        own = [offer for offer in offers if offer.document == number]
        assert ranking.best_fits(wants, own, POSTS, by_need=True)[0].score == pytest.approx(fit.score, abs=0.002)


def test_without_the_model_an_advert_is_still_reduced_to_its_roles_and_skills():
    kept = " ".join(wants_in("", ADVERT, None))
    assert all(wanted in kept for wanted in ("iOS Developer", "Bookkeeper", "Django"))
    assert not any(aside in kept for aside in ("Sunwhittle", "Visa", "grid operators", "yoga", "example"))


def test_the_trade_that_is_asked_for_comes_before_the_authors_own(model, offers):
    wants = lines_of(model, "I'm a florist, and I need someone to do the payslips.")
    best = max(ranking.best_fits(wants, offers, POSTS, by_need=False).values(), key=lambda fit: fit.score)
    assert list(CARDS)[best.offer.document] == "payroll"


def test_a_line_without_a_vector_or_without_words_does_not_hide_the_others(model, offers):
    (whole,) = lines_of(model, "We need someone to run our payroll.")
    wants = [Line("Tulips", part="passage"), whole._replace(text="?", vector=-whole.vector), whole]
    assert [fit.need for fit in ranking.best_fits(wants, offers, POSTS, by_need=False).values()] == [whole]


def test_what_is_asked_for_counts_more_than_who_asks_or_what_is_done():
    weights = emphasis.of("I’m a baker. The logo is done, but we need a mural. Oak walls.")
    assert weights["mural"] > weights["oak"] > weights["baker"] == weights["logo"]


def test_the_stored_trades_are_current():
    with np.load(trades.STORED) as stored:
        assert stored["digest"] == fit_trades.digest(), "renew them as tools/fit_trades.py says"
