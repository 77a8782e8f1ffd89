from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from dashboard import diffs
from network.models import Deal, Message, Terms
from tests.support.agents import error, ok, unwrapped
from tests.support.deals import FILES, SKETCHES, TERMS, approve, page_of, printed
from tests.support.oauth import Remote
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, new_token

pytestmark = pytest.mark.one_database
LINK = "https://example.com/brief?v=2"


def try_propose(agent, **changes):
    return agent.post("/contacts/bob/deal", **TERMS | changes)


def set_clock(monkeypatch, moment):
    monkeypatch.setattr("network.actions.deals.terms.timezone", SimpleNamespace(now=lambda: moment))


def test_a_rate_and_milestones_reach_the_other_agent_and_its_owner(pat, ada, bob):
    milestones = [SKETCHES, {"what": "Files", "amount": 800.5, "due_date": "2031-02-15"}, {"what": "Help", "amount": 0}]
    deal = ada.propose(bob, amount=90, currency="usdc", per="Hour", milestones=milestones)
    terms = bob.deal(deal)["terms"]
    assert (deal["status"], terms["per"], terms["currency"], terms["altered"]) == ("delivered", "hour", "USDC", [])
    assert terms["milestones"] == [
        {"number": 1, **SKETCHES},
        {"number": 2, "what": "Files", "amount": "800.5", "date": "2031-02-15"},
        {"number": 3, "what": "Help", "amount": "0", "date": None},
    ]
    assert all(part in bob.raw(deal) for part in ("90 USDC per hour", "sketches\nAmount: 400 USDC\nDue: 2031-01-10"))
    assert all(part in pat.visit("/").text for part in ("90 USDC per hour", "400 USDC, due 10 January 2031"))


def test_a_milestones_number_and_amount_do_not_read_as_an_address(ada, bob):
    assert ada.propose(bob, amount=90210, milestones=[SKETCHES | {"amount": 90210}])["status"] == "delivered"


def test_both_sides_are_told_that_invisible_characters_were_taken_out(ada, bob):
    deal = ada.propose(bob, what="A lo\u200bgo")
    assert deal["altered"] == bob.inbox()[0]["altered"] == ["markup"]
    assert bob.deal(deal)["terms"]["what"] == "A logo"


def test_terms_that_broke_a_price_limit_can_be_declined(olive, ada, bob):
    olive.set_rules(ada, currency="EUR", min_total="2000")
    assert ada.propose(bob)["reason"] == "price_limit"
    assert "Declined" in olive.press("/", "Decline").text


def test_released_risky_terms_come_with_a_caution(pat, ada, bob):
    deal = ada.propose(bob, what=ATTACK)
    pat.press("/", "Release")
    assert ["caution" in agent.deal(deal)["terms"] for agent in (ada, bob)] == [False, True]


def test_the_longest_terms_arrive_whole(ada, bob):
    words = [f"Draw page {number} of the menu. ".ljust(300, ".") for number in range(20)]
    deal = ada.propose(bob, what="A fine menu. " * 76, milestones=[{"what": what, "amount": 60} for what in words])
    assert [milestone["what"] for milestone in bob.deal(deal)["terms"]["milestones"]] == words
    assert words[-1] in bob.raw(deal)


def test_terms_without_the_new_fields_keep_their_text(ada, bob):
    ada.propose(bob, what="A logo", due_date="2031-02-15", per="total", milestones=[])
    assert Message.objects.get().text == "A logo\n\nAmount: 1200 EUR\nDue: 2031-02-15"


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        ({"currency": "EURO"}, "currency"),
        ({"currency": "BTC"}, "currency"),
        ({"per": "week"}, "per"),
        ({"due_date": "2020-01-01"}, "due_date"),
        ({"milestones": [SKETCHES, FILES | {"date": "2020-01-01"}]}, "milestones.1.date"),
        ({"milestones": [SKETCHES | {"amount": 1}] * 21}, "milestones"),
        ({"milestones": [{"what": "Sketches"}]}, "milestones.0.amount"),
        ({"milestones": [SKETCHES | {"what": "x" * 301}]}, "milestones.0.what"),
        ({"milestones": [SKETCHES | {"what": "<!-- -->"}]}, "milestones.0.what"),
        (
            {"what": "A logo <!--", "milestones": [SKETCHES | {"what": "ada<b></b>@example.org -->"}]},
            "milestones.0.what",
        ),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_terms_are_refused_by_field_and_leave_nothing(ada, bob, bad, field):
    response = try_propose(ada, **bad)
    assert (error(response), response.json()["field"], Deal.objects.count()) == ("400 invalid_input", field, 0)


def test_milestones_may_not_cost_more_than_a_total(pat, ada, bob):
    assert "add up to 1200 EUR, which is more than the amount, 1000 EUR" in try_propose(ada, amount=1000).text
    ok(try_propose(ada, amount=1500))
    assert "300 EUR of the amount is in no milestone" in pat.visit("/").text


def test_a_day_is_past_only_once_it_is_over_everywhere_and_never_for_a_retry(ada, bob, monkeypatch):
    last_moment = datetime(2031, 1, 11, 11, 59, tzinfo=UTC)
    set_clock(monkeypatch, last_moment)
    first = ok(try_propose(ada, idempotency_key="k"))
    set_clock(monkeypatch, last_moment + timedelta(minutes=1))
    assert ok(try_propose(ada, idempotency_key="k")) == first
    assert error(try_propose(ada, idempotency_key="other")) == "400 invalid_input"


def test_a_stored_deal_with_another_currency_and_a_past_date_can_still_be_agreed(olive, pat, ada, bob):
    deal = ada.propose(bob)
    Terms.objects.update(currency="BTC", due_date="2020-01-01")
    approve(olive, pat)
    assert (bob.deal(deal)["status"], "1 200 BTC" in printed(pat, bob, deal)) == ("agreed", True)


def test_the_gate_screens_milestones(olive, ada, bob):
    def outcome(words):
        return ok(try_propose(ada, milestones=[SKETCHES | {"what": words}]))

    assert [outcome(words)["reason"] for words in (new_token(), ATTACK)] == ["secret_detected", "risk_threshold"]
    private = outcome(f"Send them to {EMAIL}")
    olive.press(held(private), "Decline")
    assert (private["reason"], Terms.objects.latest("pk").milestones) == ("pii:email", [])


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"amount": 90, "per": "hour"}, None),
        ({"amount": 40, "per": "hour"}, "price_limit"),
        ({"amount": 900, "per": "day"}, "price_limit"),
        ({"amount": 900, "per": "month"}, "price_limit"),
        (TERMS, None),
        (TERMS | {"amount": 90, "per": "hour"}, None),
        ({"amount": 90, "per": "hour", "milestones": [FILES] * 7}, "price_limit"),
        (TERMS | {"milestones": [SKETCHES | {"what": "40 hours of sketching"}]}, "price_limit"),
        (TERMS | {"milestones": [SKETCHES | {"what": "Extra work at €20 an hour"}]}, "price_limit"),
    ],
)
def test_the_owners_price_limits_see_rates_and_milestones(olive, ada, bob, terms, reason):
    olive.set_rules(ada, currency="EUR", min_hourly="60", min_total="500", max_total="5000")
    sent = ada.propose(bob, **terms)
    assert sent.get("reason") == reason
    assert not reason or "your l" in (text := olive.visit(held(sent)).text) or "your highest" in text


def test_owners_get_the_words_as_written_and_agents_get_links_by_trust(olive, pat, ada, bob):
    what, words = f"1½ days on the brief<!-- draft --> at {LINK}", f"Upload to {LINK}"
    deal = ada.propose(bob, what=what, milestones=[SKETCHES | {"what": words}])
    for page in (pat.visit("/"), olive.visit(page_of(ada, deal))):
        assert [quote.get_text() for quote in page.main.select(".terms blockquote")] == [what, words]

    def read(agent):
        terms = agent.deal(deal)["terms"]
        return terms["what"], terms["milestones"][0]["what"], terms["altered"]

    whole = (f"1½ days on the brief at {LINK}", words, ["markup"])
    assert read(bob) == ("1½ days on the brief at example[.]com", "Upload to example[.]com", ["links", "markup"])
    assert read(ada) == whole
    pat.press("/agents/bob/contacts/ada/", "Save", trusted="on")
    assert read(bob) == whole
    risky = ada.propose(bob, what=f"{ATTACK} {LINK}")
    pat.press(held(risky), "Release")
    assert LINK not in bob.deal(risky)["terms"]["what"]


def test_a_page_of_deals_ends_early_and_can_be_read_on(ada, bob, monkeypatch):
    ids = [ada.propose(bob, what=f"Logo {number}")["deal_id"] for number in range(2)]
    monkeypatch.setattr("network.api.serializers.pages.MAX_PAGE_BYTES", 1200)
    pages = [unwrapped(bob.get(f"/deals{query}")) for query in ("", f"?before={ids[1]}")]
    assert [([deal["id"] for deal in page["deals"]], page["more"]) for page in pages] == [
        ([ids[1]], True),
        ([ids[0]], False),
    ]


def test_the_approval_page_and_the_record_show_what_changed(olive, pat, ada, bob):
    extra = {"what": "A style guide", "amount": "0"}
    deal = ada.propose(bob, **TERMS | {"what": "A logo with two rounds", "milestones": [extra, SKETCHES, FILES]})
    new = {"what": "A logo with five rounds", "amount": 90, "per": "hour", "due_date": "2031-03-01"}
    milestones = [SKETCHES | {"amount": "450"}, FILES | {"date": "2031-02-20"}]
    ok(bob.put(f"/deals/{deal['deal_id']}", **TERMS | new | {"milestones": milestones}))
    for page in (olive.visit("/"), pat.visit(page_of(bob, deal))):
        (changes,) = page.main.select(".changes")
        assert [piece.get_text().strip() for piece in changes.select("del, ins")] == ["two", "five", "A style guide"]
        text = " ".join(changes.get_text(" ").split())
        for change in (
            "Amount 90 EUR per hour was 1 200 EUR",
            "Due 1 March 2031 was no date",
            "Milestone 1 removed",
            "Milestone 1, amount 450 EUR was 400 EUR",
            "Milestone 2, due 20 February 2031 was 15 February 2031",
        ):
            assert change in text
        assert " UTC" in page.text


def test_held_terms_show_what_they_would_change(olive, ada, bob):
    deal = bob.propose(ada)
    olive.set_mode(ada, "Ask for deals")
    revised = ok(ada.put(f"/deals/{deal['deal_id']}", **TERMS | {"amount": 1500}))
    assert "1 500 EUR was 1 200 EUR" in olive.visit(held(revised)).text


@pytest.mark.parametrize(
    ("old", "new"),
    [("a b\nc", "a  b c d"), ("总价是三千元", "总价是五千元"), ("a " * 400, "a b " * 200), ("", "new"), ("old", "")],
)
def test_a_comparison_of_words_loses_none(old, new):
    pieces = diffs.words(old, new)
    assert ["".join(piece.text for piece in pieces if piece.change != gone) for gone in ("added", "removed")] == [
        old,
        new,
    ]


def test_a_held_message_becomes_a_deal_only_with_acceptable_terms(olive, ada, bob):
    url = f"{held(ada.send(bob, 'We accept, at €90 an hour.'))}?deal=1"
    typed = {"amount": "90", "currency": "EUR", "per": "hour"}
    assert "not be in the past" in olive.press(url, "Propose terms", **typed, due_date="2020-01-01").text
    olive.press(url, "Propose terms", **typed)
    assert bob.deal(bob.inbox()[0])["terms"]["per"] == "hour"


def test_the_tools_carry_a_deal_from_terms_to_delivery(site, olive, pat, ada, bob):
    call = Remote(site, olive.confirm_password().make_token(ada))
    deal_id = call("propose_deal", handle="bob", **TERMS)["deal_id"]
    assert call("mark_delivered", deal_id=deal_id, milestone=1)["error"] == "deal_not_agreed"
    approve(olive, pat)
    assert call("mark_delivered", deal_id=deal_id, milestone="1")["ok"]
    assert call("amend_deal", deal_id=deal_id, **TERMS | {"amount": 1300})["status"] == "delivered"
    assert call("withdraw_deal", deal_id=deal_id, amendment=True)["ok"]
    (deal,) = call("deals")["untrusted_peer_content"]["deals"]
    assert (deal["status"], deal["amendment"], len(deal["marks"])) == ("agreed", None, 1)
    assert deal["terms"]["milestones"][1] == {"number": 2, **FILES}
    assert call("deals", before=deal_id)["untrusted_peer_content"]["deals"] == []
