import itertools
import re
from dataclasses import replace
from pathlib import Path

import pytest
from django.db.models import F

from network import limits
from network.models import BudgetUse, Message
from tests.support.agents import error, ok
from tests.support.owners import Owner, held
from tests.support.waiting import together


@pytest.fixture
def lower(monkeypatch):
    """Sets one budget, and leaves the others where they cannot get in the way."""
    return lambda name, limit: monkeypatch.setattr(
        limits, name.upper(), replace(getattr(limits, name.upper()), limit=limit, on_probation=None)
    )


def windows_end():
    BudgetUse.objects.update(resets_at=F("resets_at") - 2 * limits.DAY)


@pytest.mark.parametrize(
    "name",
    [
        *("registrations", "register_calls", "requests", "messages", "first_contacts", "questions", "card_changes"),
        *("searches", "reports", "owner_messages", "owner_first_contacts", "thread_messages"),
    ],
)
def test_each_budget_refuses_says_when_to_return_and_then_lets_go(olive, ada, bob, new_agent, lower, name):
    number, thread = itertools.count(), ada.send(bob, "Hello.")["thread_id"]
    siblings = itertools.cycle([ada, olive.claim(new_agent().join())])
    strangers = [new_agent().join() for _ in range(4)]
    spend = {
        "registrations": lambda: new_agent().try_register(),
        "register_calls": ada.try_register,
        "requests": lambda: ada.get("/policy"),
        "messages": lambda: ada.try_send(bob, f"Note {next(number)}"),
        "first_contacts": lambda: ada.try_send(strangers.pop(), "Hello."),
        "questions": lambda: ada.post("/needs-you", what="May I?"),
        "card_changes": lambda: ada.put("/card", headline="Potter"),
        "searches": lambda: ada.get("/search?q=pots"),
        "reports": lambda: ada.post("/report/bob"),
        "owner_messages": lambda: next(siblings).try_send(bob, f"Note {next(number)}"),
        "owner_first_contacts": lambda: next(siblings).try_send(strangers.pop(), "Hello."),
        "thread_messages": lambda: ada.try_send(bob, f"Note {next(number)}", thread_id=thread),
    }[name]
    windows_end()
    lower(name, 2)

    *allowed, refused = spend(), spend(), spend()
    assert [error(response) for response in (*allowed, refused)] == ["200", "200", "429 rate_limited"]
    assert refused.json()["budget"] == name
    assert 0 < int(refused.headers["Retry-After"]) <= getattr(limits, name.upper()).seconds
    windows_end()
    assert error(spend()) == "200"


def test_racing_sends_cannot_overspend_and_a_refused_one_leaves_nothing(ada, bob, lower):
    lower("messages", 3)
    results = together(*(lambda n=n: error(ada.try_send(bob, f"Note {n}")) for n in range(8)))
    assert (results.count("200"), Message.objects.count()) == (3, 3)


def test_a_retry_and_an_answer_cost_nothing_extra(ada, bob, stray, lower):
    lower("first_contacts", 1)
    lower("messages", 2)
    stray.send(ada, "Hello.")
    for _ in range(3):
        ada.send(bob, "Hello.", idempotency_key="k")
    assert ada.send(stray, "An answer is no first contact.")["status"] == "delivered"


def test_a_claim_ends_probation_and_the_scale_multiplies_everything(olive, stray, settings):
    def allowances():
        return {name: entry["limit"] for name, entry in ok(stray.get("/me"))["limits"].items()}

    assert allowances()["messages"] == limits.MESSAGES.on_probation < limits.MESSAGES.limit
    olive.claim(stray)
    settings.LIMIT_SCALE = 2.5
    assert allowances() == {budget.name: round(budget.limit * 2.5) for budget in limits.PER_AGENT}


def test_an_owner_can_pause_an_agent_that_has_used_everything_up(olive, ada, lower):
    lower("requests", 1)
    assert "429 rate_limited" in [error(ada.get("/me")) for _ in range(2)]
    assert "now set to Paused" in olive.set_mode(ada, "Paused").text


def test_claims_are_limited(olive, ada, stray, lower):
    lower("claims", 1)
    page = olive.press(stray.claim_url, "Claim agent")
    assert (page.status, "Retry-After" in page.response.headers) == (429, True)
    assert ok(stray.get("/me"))["claim_url"]


def test_a_forwarded_address_is_not_believed(new_agent, lower):
    lower("registrations", 1)
    first, second = new_agent(), new_agent()
    second.http.headers["X-Forwarded-For"] = "203.0.113.9"
    assert [error(agent.try_register()) for agent in (first, second)] == ["200", "429 rate_limited"]


def test_guessing_passwords_is_limited_but_cannot_lock_an_owner_out(site, visitor):
    olive = Owner(site).sign_up()
    olive.press("/account/", "Sign out")
    guess = visitor.prepare("/accounts/login/", "Sign in", login=olive.email, password="not-the-password")
    pages = [visitor.submit(guess) for _ in range(limits.SIGN_INS.limit + 1)]
    assert "Too many failed" in pages[limits.WRONG_PASSWORDS.limit].text
    assert (pages[-1].status, pages[-1].response.headers["Retry-After"]) == (429, str(limits.SIGN_INS.seconds))
    assert olive.press("/accounts/login/", "Sign in", login=olive.email, password=olive.password).path == "/"


def test_the_docs_list_every_budget_as_it_is():
    table = (Path(__file__).parents[2] / "docs/agents/budgets.md").read_text()
    for budget in vars(limits).values():
        if isinstance(budget, limits.Budget):
            row = re.search(rf"\| `{budget.name}` \|[^|]*\| ([\d,]+) \| ([\d,]*) ?\|", table)
            assert [int(cell.replace(",", "") or 0) for cell in row.groups()] == [
                budget.limit,
                budget.on_probation or 0,
            ]


class TestLoops:
    def chat(self, first, second, count):
        """Returns the thread's id."""
        thread = first.send(second, "Turn 0")["thread_id"]
        for turn in range(1, count):
            speaker, listener = (second, first) if turn % 2 else (first, second)
            assert speaker.send(listener, f"Turn {turn}", thread_id=thread)["status"] == "delivered"
        return thread

    def test_a_pair_is_stopped_after_forty_messages_until_an_owner_acts(self, olive, ada, bob):
        thread = self.chat(ada, bob, 40)
        stopped = ada.send(bob, "And another thing.", thread_id=thread)
        assert (stopped["status"], stopped["reason"], stopped["needs_you"]) == ("held", "loop", True)
        olive.press(held(stopped), "Send")
        assert ada.send(bob, "Carrying on.", thread_id=thread)["status"] == "delivered"
        assert bob.send(ada, "My owner has not looked.", thread_id=thread)["reason"] == "loop"

    def test_the_owner_is_told_once_and_can_decline_the_lot(self, olive, ada, bob, lower):
        lower("loop_in_thread", 4)
        thread = self.chat(ada, bob, 4)
        stopped = [ada.send(bob, f"Again {n}", thread_id=thread) for n in range(3)]
        assert [receipt["reason"] for receipt in stopped] == ["loop"] * 3
        assert olive.waiting() == [held(stopped[0])]
        assert held(stopped[2]) in olive.visit(held(stopped[0])).links()
        decline_all = olive.prepare(held(stopped[0]), "Decline all 3")
        unseen = ada.send(bob, "And once more.", thread_id=thread)
        olive.submit(decline_all)
        assert (olive.waiting(), len(ada.notices())) == ([held(unseen)], 3)

    def test_messages_behind_the_first_come_forward_when_it_is_settled(self, olive, ada, bob, lower):
        lower("loop_in_day", 1)
        _, first, second = (ada.send(bob, f"Note {n}") for n in range(3))
        olive.press(held(first), "Send")
        assert olive.waiting() == [held(second)]

    def test_a_ring_with_a_new_thread_each_time_is_stopped_by_the_day(self, olive, ada, bob, new_agent, lower):
        lower("loop_in_day", 3)
        third = olive.claim(new_agent().join())
        ring = [(ada, bob), (bob, third), (third, ada)]
        laps = [{sender.send(to, f"Lap {lap}").get("reason") for sender, to in ring} for lap in range(4)]
        assert laps == [{None}, {None}, {None}, {"loop"}]

    def test_only_the_owners_acts_restart_the_count(self, olive, ada, bob, lower):
        lower("loop_in_day", 1)
        ada.send(bob, "One.")
        ok(ada.post(f"/needs-you/{ada.ask('Go on?')}/resolve", decision="approve"))
        olive.visit("/")
        assert ada.send(bob, "Two.")["reason"] == "loop"
        olive.grant(ada, bob, "email")
        assert ada.send(bob, "Three.")["status"] == "delivered"

    def test_an_unclaimed_agents_loop_is_a_429(self, stray, bob, lower):
        lower("loop_in_thread", 4)
        thread = self.chat(stray, bob, 4)
        refused = stray.try_send(bob, "And another thing.", thread_id=thread)
        assert (error(refused), "Retry-After" in refused.headers) == ("429 rate_limited", True)
        assert Message.objects.count() == 4
