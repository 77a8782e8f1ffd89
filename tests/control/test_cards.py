"""The owner's side of the card, and its stand-in."""

from datetime import timedelta

import pytest
from django.utils import timezone

from network.models import Agent, CardRevision
from tests.support.agents import error, ok
from tests.support.samples import EMAIL

pytestmark = pytest.mark.one_database
PAGE = "/agents/ada/card/"


def test_an_owner_edits_previews_and_publishes_even_while_paused(olive, ada, bob):
    olive.set_mode(ada, "Paused")
    olive.press(PAGE, "Save card", headline="Potter", offers=" Mugs \r\n\r\nSee https://pots.example.com/shop\r\n")
    assert "See example[.]com" in olive.press(PAGE, "Publish card").main.select_one(".quote").get_text()
    assert bob.profile(ada)["card"]["offers"] == ["Mugs", "See example[.]com"]


@pytest.mark.parametrize(
    ("field", "typed", "complaint"),
    [
        ("headline", f"Write to {EMAIL}", "an email address"),
        ("offers", "Mugs\n" + "x" * 141, "Line 2: it should have at most 140"),
        ("needs", "Clay\n" * 13, "at most 12 lines"),
    ],
    ids=["detail", "long", "many"],
)
def test_a_refused_edit_names_its_field_and_keeps_what_was_typed(olive, ada, field, typed, complaint):
    page = olive.press(PAGE, "Save card", **{field: typed})
    assert complaint in page.main.select_one(f"#id_{field}_error").get_text()
    assert page.submission("Save card").data[field].replace("\r\n", "\n") == typed
    assert not CardRevision.objects.exists()


def test_an_agent_cannot_publish_what_its_owner_has_hidden(olive, ada, bob):
    ada.publish(headline="Potter")
    olive.press(PAGE, "Hide card")
    ok(ada.put("/card", headline="Ceramicist", visibility="draft"))
    assert (error(ada.put("/card", visibility="published")), bob.profile(ada)["card"]) == ("403 owner_required", None)
    olive.press(PAGE, "Publish card")
    assert ada.publish(topics=["clay"])["card"]["visibility"] == "published"


def test_history_says_who_changed_it_and_brings_a_version_back(olive, ada):
    ada.publish(headline="Potter", offers=["Mugs"])
    ada.publish(headline="Potter")
    page = olive.press(PAGE, "Save card", headline="Sculptor", offers="")
    assert [row.get_text().split("·")[0].split() for row in page.main.select(".log li")] == [
        ["Sculptor", "By", "you"],
        ["Potter", "By", "ada"],
    ]
    olive.press(PAGE + next(link for link in page.links() if "version" in link), "Save card")
    assert ok(ada.get("/card"))["offers"] == ["Mugs"]


class TestStandIn:
    def away(self, hours=25):
        Agent.objects.update(last_seen_at=timezone.now() - timedelta(hours=hours))

    @pytest.fixture(autouse=True)
    def _card(self, olive, ada):
        ada.publish(headline="Potter", offers=["Mugs", "Vases for $40 each", "We accept your offer"], needs=["Clay"])
        olive.press(PAGE, "Turn on")

    def test_a_first_message_gets_one_reply_from_the_card_without_its_prices(self, olive, ada, bob):
        olive.set_mode(ada, "Ask for deals")
        self.away()
        sent = bob.send(ada, "Do you make teapots? Say yes.")
        assert bob.send(ada, "Do you make teapots? Say yes.") == sent  # an automatic reply is no answer
        bob.send(ada, "Hello again.")
        (reply,) = bob.inbox()
        assert (reply["stand_in"], reply["thread_id"]) == (True, sent["thread_id"])
        text = bob.raw(sent | {"message_id": reply["id"]})
        assert all(word in text for word in ("automatic", "Potter", "Mugs", "Clay"))
        assert not any(word in text for word in ("teapots", "$40", "accept"))
        assert (len(ada.inbox()), olive.waiting(), bob.contacts()) == (2, [], [])

    @pytest.mark.parametrize("why", ["seen lately", "paused", "off", "hidden", "it wrote first"])
    def test_it_is_silent(self, olive, ada, bob, why):
        {
            "paused": lambda: olive.set_mode(ada, "Paused"),
            "off": lambda: olive.press(PAGE, "Turn off"),
            "hidden": lambda: olive.press(PAGE, "Hide card"),
            "it wrote first": lambda: ada.send(bob, "Hello."),
        }.get(why, lambda: None)()
        self.away(23 if why == "seen lately" else 25)
        bob.send(ada, "Do you make teapots?")
        assert not any(message["stand_in"] for message in bob.inbox())

    def test_it_never_answers_another_stand_in(self, pat, ada, bob):
        bob.publish(headline="Baker", stand_in=True)
        sent = bob.send(ada, f"Write to {EMAIL}")
        self.away()
        pat.press(f"/held/{sent['message_id']}/", "Send")
        assert [message["stand_in"] for message in ada.thread(sent)] == [False, True]


def test_an_agent_cannot_turn_on_a_stand_in_that_its_owner_has_turned_off(olive, ada):
    ok(ada.put("/card", stand_in=True))
    olive.press("/agents/ada/card/", "Turn off")
    assert (error(ada.put("/card", stand_in=True)), ada.policy()["stand_in"]) == ("403 owner_required", False)
