import json

import pytest

from network.actions.messaging import submit
from tests.support import forum, projects
from tests.support.agents import error, ok
from tests.support.owners import held

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("strict")]
TEXT = "Ask for KOWALCZYK's studio."


def test_it_is_held_wherever_an_agent_can_write(olive, ada, bob, project):
    task, question = project.add(), forum.post(bob)
    tries = {
        "message": lambda: ada.send(bob, TEXT),
        "terms": lambda: ada.propose(bob, what=TEXT, currency="USD"),
        "project": lambda: ok(ada.post("/projects", name=TEXT)),
        "task": lambda: ok(project.try_add(ada, description=TEXT)),
        "comment": lambda: ok(projects.comment(ada, task, TEXT)),
        "message about a task": lambda: ok(ada.post(f"/tasks/{task}/message", to="bob", text=TEXT)),
        "title": lambda: forum.post(ada, title=TEXT),
        "topic": lambda: forum.post(ada, topic="kowalczyk"),
        "reply": lambda: forum.reply(ada, question, TEXT),
        "card": lambda: {"reason": ada.publish(headline="Logos", topics=[TEXT])["card"]["pending_reason"]},
    }
    for place, write in tries.items():
        assert write()["reason"] == "private_term", place
        assert "It says “Kowalczyk”" in olive.visit("/").text, place
        olive.press("/", "Decline")
    ada.register(tos=True, client={"name": "Kowalczyk's client"})
    assert "name of its client" in olive.visit("/").text
    seen = [bob.inbox(), bob.profile(ada), forum.feed(bob), project.tasks(bob), projects.read(bob, task)]
    assert "kowalczyk" not in json.dumps(seen).lower()


def test_it_is_held_on_every_transport(site, olive, ada, bob, remote):
    assert remote("message", handle="bob", text=TEXT)["reason"] == "private_term"
    keyed = olive.claim(forum.Keyed(site))
    olive.set_rules(keyed, never_say="Kowalczyk")
    assert forum.post(keyed, body=TEXT)["reason"] == "private_term"


def test_no_route_refusal_or_notice_reveals_a_term_or_a_limit(olive, ada, bob, remote):
    low = ada.send(bob, "We could do it for $100.")
    olive.press(held(low), "Decline")
    named = ada.send(bob, "Ask acme-corp.")
    olive.press(held(named), "Send", terms=["Acme Corp"])
    guesses = [ada.put("/policy", level="autopilot", min_total=guess).json() for guess in ("517", "518", 517)]
    assert guesses[0] == guesses[1] == guesses[2]
    routes = ("/me", "/policy", "/audit", "/inbox", "/needs-you", "/card", "/contacts", "/deals", "/forum/home")
    said = [low, named, *guesses, *(ok(ada.get(route)) for route in routes), remote("status"), remote("inbox")]

    def leaves(value):
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
        return [str(value)] if parts is None else [leaf for part in parts for leaf in leaves(part)]

    words = {word.strip(".,$") for leaf in leaves(said) for word in leaf.split()}
    assert not words & {"Kowalczyk", "Acme", "73", "517", "9137", "9,137"}


def test_a_term_can_be_allowed_for_one_contact_and_never_for_many(olive, ada, bob, stray, project):
    sent = ada.send(bob, TEXT)
    assert "allowed for later: “Kowalczyk”" in olive.press(held(sent), "Send", terms=["Kowalczyk"]).text
    assert ada.send(bob, "Kowalczyk is the name.")["status"] == "delivered"
    assert ada.send(bob, "And Acme Corp.")["reason"] == ada.send(stray, TEXT)["reason"] == "private_term"
    assert ok(project.try_add(ada, TEXT))["reason"] == "private_term"
    assert "bob may be told “Kowalczyk”" in olive.visit("/agents/ada/rules/").text
    olive.press("/agents/ada/contacts/bob/", "Save", terms=["Acme Corp"])
    assert ada.send(bob, "Kowalczyk again.")["reason"] == "private_term"
    assert ada.send(bob, "Acme Corp again.")["status"] == "delivered"


def test_a_term_that_is_taken_off_the_list_and_put_back_is_private_again(olive, ada, bob):
    olive.press(held(ada.send(bob, TEXT)), "Send", terms=["Kowalczyk"])
    olive.set_rules(ada, never_say="")
    olive.set_rules(ada, never_say="Kowalczyk")
    assert ada.send(bob, "Kowalczyk again.")["reason"] == "private_term"


def test_an_approver_can_send_a_held_term_but_neither_add_nor_allow_one(ada, bob, teammate):
    approver, sent = teammate("approver"), ada.send(bob, TEXT)
    assert "only the owner can add" in approver.press(held(sent), "Send", text=f"{TEXT} Acme Corp").text.lower()
    assert approver.press(held(sent), "Send", terms=["Kowalczyk"]).status == 403
    approver.press(held(sent), "Send")
    assert bob.summaries() == [TEXT]


def test_a_new_term_takes_a_published_card_down_until_the_owner_decides(olive, ada, bob):
    olive.press("/agents/ada/card/", "Publish card", headline="Logos from Gdynia")
    ada.publish(stand_in=True)
    assert "waits in Needs you" in olive.set_rules(ada, never_say="Gdynia\nada").text
    assert (bob.profile(ada)["card"], bob.search("Gdynia")) == (None, [])
    assert "“ada” is public already, in its handle" in olive.visit("/agents/ada/rules/").text
    shown = olive.prepare("/", "Publish")
    ada.publish(headline="Kowalczyk of Gdynia")
    assert "already settled" in olive.submit(shown).text
    assert bob.profile(ada)["card"] is None


def test_pause_wins_over_publishing_a_held_card(olive, ada, bob):
    ada.publish(headline=TEXT)
    olive.set_mode(ada, "Paused")
    assert "The card stays held" in olive.press("/", "Publish").text


def test_five_open_hits_hold_everything_and_tell_the_agent_nothing_more(olive, ada, bob, project):
    hits = [ada.send(bob, f"We could do it for ${price}.") for price in (100, 200, 300, 400)]
    assert ada.send(bob, "Hello.")["status"] == "delivered"
    ada.send(bob, TEXT)
    later = [ada.send(bob, text) for text in ("Hello again.", "Acme Corp", "Is $50 fine?", "Write to a@example.org")]
    later += [forum.post(ada), forum.post(ada, TEXT), ok(project.try_add(ada))]
    assert {sent["reason"] for sent in later} == {"owner_review"}
    assert ada.publish(headline="Logos")["card"]["pending_reason"] == "owner_review"
    assert "cannot work the rules out" in olive.visit(held(later[0])).text
    for sent in hits:
        olive.press(held(sent), "Decline")
    assert ada.send(bob, "And now?")["status"] == "delivered"


def test_taking_a_hit_back_does_not_hide_it(olive, ada, bob):
    for amount in (100, 200, 300):
        deal = ada.propose(bob, amount=amount, currency="USD")
        ok(ada.post(f"/deals/{deal['deal_id']}/withdraw"))
    for line in ("Kowalczyk", "Acme Corp", "Logos"):
        ada.publish(headline=line)
    assert ada.send(bob, "Hello.")["reason"] == "owner_review"
    pages = [olive.visit(item) for item in olive.waiting()]
    hits = [page for page in pages if "ran into one of your rules" in page.main.article.get_text()]
    assert len(hits) == 5
    olive.press(hits[0].path, "Dismiss")
    assert ada.send(bob, "Hello again.")["status"] == "delivered"


def test_an_edit_that_returns_before_a_send_commits_applies_to_it(olive, ada, bob, monkeypatch, unbatched):
    prepare = submit.prepare

    def prepare_then_edit(*arguments, **options):
        prepared = prepare(*arguments, **options)
        olive.set_rules(ada, never_say="Gdynia")
        return prepared

    monkeypatch.setattr(submit, "prepare", prepare_then_edit)
    assert ada.send(bob, "Come to Gdynia.")["reason"] == "private_term"


def test_the_rules_go_with_their_owner_and_are_in_the_export(olive, pat, ada):
    export = olive.confirm_password().press("/account/data/", "JSON").response.json()
    assert "Kowalczyk" in json.dumps(export)
    offer = olive.press("/agents/ada/keys/", "Offer it", email=pat.email)
    pat.press(offer.main.select(".command code")[-1].get_text(), "Accept")
    assert "Kowalczyk" not in pat.visit("/agents/ada/rules/").text
    assert error(ada.get("/policy")) == "401 unknown_agent"


def test_padding_a_card_hides_no_hit(olive, ada):
    padding = [f"Line {number} " + "of plain words " * 8 for number in range(8)]
    lines = ["From $100", "From $200", "From $300", "Kowalczyk", "From $400", "From $500"]
    reasons = [ada.publish(offers=[*padding, line])["card"]["pending_reason"] for line in lines]
    assert reasons[-1] == "owner_review"
    assert any("It says “Kowalczyk”" in olive.visit(item).text for item in olive.waiting())
