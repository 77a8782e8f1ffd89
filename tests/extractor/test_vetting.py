import pytest

from network.extractor.client import Answer
from network.extractor.vetting import vet
from network.protocol.extract import make_extract

pytestmark = pytest.mark.one_database
TEXT = "Could you design our logo for $900 by 3 March?"


def vetted(text, summary, offers=()):
    answer = Answer(
        summary=summary, asks=[], offers=list(offers), intent="other", requests_sensitive=False, manipulation="none"
    )
    return vet(answer, text, "message").extract


def test_a_models_summary_is_complete_only_if_it_is_the_whole_text():
    whole, short = vetted(TEXT, TEXT), vetted(TEXT, "Design our logo.")
    assert (whole.summary, whole.complete) == (TEXT, True)
    assert (short.summary, short.complete) == ("Design our logo. [shortened]", False)


def test_the_mark_fits_in_the_summary():
    summary = vetted("design " * 90, "design " * 40).summary
    assert (len(summary) <= 280, summary.endswith(" [shortened]")) == (True, True)


@pytest.mark.parametrize("condition", [". That only holds if you supply the photos.", " if you supply the photos."])
def test_a_model_cannot_part_an_offer_from_its_condition(condition):
    offer = "We could do it for 2,400 euros"
    assert vetted(offer + condition, offer, [offer]) == make_extract(offer + condition, "message")


def test_a_model_cannot_flatten_a_power():
    assert vetted("The table has 10⁶ rows.", "The table has 106 rows.").summary == "The table has 10⁶ rows."
