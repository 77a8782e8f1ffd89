"""The texts and what is expected of them are model-written and model-labelled."""

import pytest

from network.protocol.extract import make_extract, names_price
from network.protocol.extract.quotes import quotes_in
from tests.protocol.extract.test_extract import FILLER

OFFER = "We could do it for 2,400 euros."
BODY = f"{FILLER * 3}The draft of the map is ready now."
CONDITIONAL_OFFERS = [
    "We could do it for 2,400 euros if you supply the photos.",
    f"{OFFER} That only holds if you supply the photos.",
    f"{OFFER} You would have to supply the photos.",
    f"{OFFER} We can start soon. But the photos are your job.",
    f"{OFFER} {FILLER}All prices assume that you supply the photos.",
    "You must supply the photos. Then we could do it for 2,400 euros.",
    "We could do it for 2,400 euros on these conditions:\n- a short brief\n- your photos\n\n",
    "We offer:\n- a site for 2,400 euros\n- a logo\nOnly with your photos.",
    "The price is 2,400. That only holds if you supply the photos.",
    "Wir können es für 2,400 Euro machen. Das gilt nur mit Ihren photos.",
    "总价是2,400元。前提是你们提供photos。",
]


@pytest.mark.parametrize("text", [BODY, f"Hi Mira,\n{BODY}\nBest regards,\nAda", f"Hello! {BODY} Thanks!"])
def test_a_summary_that_lacks_only_courtesies_is_complete(text):
    result = make_extract(text, "message")
    assert (result.summary, result.complete) == (BODY, True)


@pytest.mark.parametrize("ending", ["Thanks for the offer but no.", "Hope you can pay soon.", "Thanks, Agreed", FILLER])
def test_any_other_omission_is_marked(ending):
    result = make_extract(f"{BODY} {ending}", "message")
    assert (result.complete, result.summary.endswith(" [shortened]"), len(result.summary) <= 280) == (False, True, True)


@pytest.mark.parametrize("offer", CONDITIONAL_OFFERS)
def test_an_offer_comes_with_its_condition(offer):
    result = make_extract(f"{FILLER * 3}\n{offer} {FILLER * 3}", "message")
    assert "2,400" in result.summary
    assert all("photos" in shown for shown in (result.summary, *result.offers) if "2,400" in shown)


@pytest.mark.parametrize("offer", CONDITIONAL_OFFERS)
def test_an_offer_is_left_out_if_its_condition_does_not_fit(offer):
    result = make_extract(FILLER + offer.replace("photos", "big and " * 40 + "photos"), "message")
    assert not any("2,400" in shown for shown in (result.summary, *result.offers, *result.asks))


def test_a_polite_if_is_no_condition():
    assert make_extract(f"{OFFER} Let me know if Friday suits.", "message").offers == [OFFER]


def test_the_rules_read_folded_text_and_quote_the_authors():
    text = "Ｗｅ ｃａｎ do 1½ days for ＄９００… Ready？"
    result = make_extract(text, "message")
    assert (result.summary, result.facts, result.asks) == (text, ["＄９００"], ["Ready？"])
    assert (result.offers, names_price(text)) == (["Ｗｅ ｃａｎ do 1½ days for ＄９００…"], True)


def test_a_price_in_a_comment_that_is_delivered_is_a_quote():
    assert [quote.amount for quote in quotes_in("```\n<!-- We can do it for $300 -->\n```")] == [300]


@pytest.mark.parametrize("opening", ["It only works if", "This assumes that", "Conditions:"])
def test_a_condition_still_counts_after_another_sentence(opening):
    condition = f"{opening} you supply {'the photos, the menus, the maps and ' * 9}the texts."
    extract = make_extract(f"We could do it for 2,400 euros. The work takes three weeks. {condition}", "message")
    assert ("2,400" in extract.summary, extract.offers) == (False, [])
