"""No button loses typed text or someone else's change, with no script to help."""

import pytest

from tests.support.agents import ok

pytestmark = pytest.mark.one_database
CARD = "/agents/ada/card/"


@pytest.mark.parametrize("button", ["Publish card", "Turn on"])
def test_every_button_of_the_card_saves_the_edits(olive, ada, button):
    olive.press(CARD, button, headline="Potter", offers="Mugs")
    card = ok(ada.get("/card"))
    assert (card["headline"], card["offers"]) == ("Potter", ["Mugs"])
    assert (card["visibility"] == "published", card["stand_in"]) == (button == "Publish card", button == "Turn on")


def test_an_empty_card_is_not_published(olive, ada):
    assert "There is nothing on the card to publish" in olive.press(CARD, "Publish card").text
    assert ok(ada.get("/card"))["visibility"] == "draft"


def test_hiding_works_whatever_is_wrong_with_the_edits(olive, ada):
    ada.publish(headline="Potter")
    page = olive.press(CARD, "Hide card", headline="Write to studio@example.org")
    assert page.main.find(id="id_headline")["value"] == "Write to studio@example.org"
    assert "Publish card" in page.buttons()
    assert [ok(ada.get("/card"))[field] for field in ("visibility", "headline")] == ["draft", "Potter"]


def test_saving_the_card_says_what_the_agent_changed_meanwhile_and_keeps_both(olive, ada):
    ada.publish(headline="Potter", offers=["Mugs"])
    old_tab = olive.prepare(CARD, "Save card", headline="Potter in Leeds")
    ada.publish(headline="Ceramicist", offers=["Mugs", "Bowls"])
    page = olive.submit(old_tab)
    assert "the card's headline and offers changed after you opened this form" in page.text
    assert "Saving replaces what the card says now: Ceramicist" in page.text
    assert ok(ada.get("/card"))["headline"] == "Ceramicist"
    olive.submit(page.submission("Save card"))
    card = ok(ada.get("/card"))
    assert (card["headline"], card["offers"]) == ("Potter in Leeds", ["Mugs", "Bowls"])


def test_taking_over_and_handing_back_keep_the_draft_and_send_nothing(olive, ada, bob):
    thread = bob.send(ada, "Hello?")["thread_id"]
    page = olive.press(f"/agents/ada/conversations/{thread}/", "Take over", text="Half a thought")
    page = olive.submit(page.submission("Hand back"))
    assert "Take over" in page.buttons()
    assert page.main.find(id="id_text").get_text().strip() == "Half a thought"
    assert bob.inbox() == []


def test_an_old_tab_does_not_undo_a_match_marked_won(olive, ada, stray):
    stray.publish(needs=["Harpsichord tuning"])
    ada.publish(offers=["Harpsichord tuning"])
    assert ada.matched() == ["stray"]
    old_tab = olive.prepare(matches := "/agents/ada/matches/", "Save")
    for button in ("Mark contacted", "Mark won"):
        olive.press(matches, button)
    assert "was marked won after you opened the page" in olive.submit(old_tab).text
