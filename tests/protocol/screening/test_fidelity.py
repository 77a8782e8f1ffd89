"""For any text in any script: what arrives is what was written, or `altered` says how it differs."""

from hypothesis import given, settings

from network.protocol.screening import find_details, find_secrets, folded, make_inert, screen
from network.protocol.screening.links import defuse_links
from network.protocol.screening.markup import tag_edits
from network.protocol.screening.roles import role_edits
from network.protocol.screening.traced import Traced
from tests.support.any_text import TEXTS, TOKEN

for_any_text = settings(derandomize=True, database=None, deadline=None, max_examples=400)


@for_any_text
@given(TEXTS)
def test_altered_says_how_the_text_differs(text):
    result = screen(text)
    assert result.altered in ([], ["links"], ["markup"], ["links", "markup"])
    assert (result.inert == text) == (not result.altered)
    assert (result.inert_with_links == text) == ("markup" not in result.altered)
    assert result.inert == result.inert_with_links or "links" in result.altered
    assert result.inert == make_inert(text) == make_inert(result.inert) == make_inert(result.inert, keep_links=True)
    assert result.inert_with_links == make_inert(text, keep_links=True)
    assert result.inert_with_links == make_inert(result.inert_with_links, keep_links=True)


@for_any_text
@given(TEXTS)
def test_nothing_arrives_that_screening_did_not_see(text):
    result = screen(text)
    for output in (result.inert, result.inert_with_links):
        assert result.secrets or not find_secrets(output)
        assert {detail.kind for detail in find_details(output)} <= {detail.kind for detail in result.details}
        assert tag_edits(Traced(folded(output))) == role_edits(Traced(folded(output))) == []
    reduced = Traced(folded(result.inert))
    assert defuse_links(reduced) is reduced


def test_a_secret_that_only_the_delivered_text_joins_is_found():
    assert screen(f"```\n<!-- {TOKEN[:9]}<|x|>{TOKEN[9:]} -->\n```").secrets


def test_the_longest_message_is_not_cut_when_defanging_makes_it_grow():
    assert screen("a.co " * 3200).inert == "a[.]co " * 3200


def test_a_power_beside_a_name_is_screened():
    assert screen("Lisbon Table 10⁶").altered == []


def test_an_unsafe_link_is_lost_to_every_reader():
    result = screen("Try javascript:alert(1)")
    assert (result.inert_with_links, result.altered) == ("Try [link removed]", ["links", "markup"])
