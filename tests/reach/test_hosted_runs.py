"""The hosted agent's runs: their budgets, what can come between, and a model or a worker that fails."""

import json
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from network import limits, tasks
from network.actions.hosted import runs
from network.models import HostedRun, Message
from network.queries import alerts, hosted
from tests.support import cast
from tests.support.agents import Agent
from tests.support.hosted import ANSWER, QUESTION, AgentModel, ask, host, settle, went_to_owner
from tests.support.owners import Owner
from tests.support.waiting import eventually, together


class TestBudgets:
    @pytest.mark.parametrize("budget", [limits.HOSTED_CALLS, limits.HOSTED_OWNER_CALLS])
    def test_a_flood_spends_no_more_than_a_day_allows(self, site, settings, model, hosting, olive, ada, budget):
        settings.MODEL_CALLS = settings.MODEL_CALLS | {budget.name: 3}
        senders = [cast.owned_by(cast.signed_in(site), Agent(site).join()) for _ in range(6)]
        together(*(lambda sender=sender: sender.send(ada, QUESTION) for sender in senders))
        settle()
        assert len(model.asked) == sum(len(sender.inbox()) for sender in senders) == 3
        assert len(olive.waiting()) == 3

    def test_one_sender_gets_ten_calls_and_costs_the_others_nothing(self, model, hosting, olive, pat, ada, bob, stray):
        thread = None
        for number in range(12):
            thread = ask(bob, ada, f"Question {number}?", thread_id=thread)["thread_id"]
        assert len(model.asked) == len(bob.inbox()) == 10
        assert went_to_owner(olive)
        ask(pat.claim(stray), ada)
        assert stray.summaries() == [ANSWER]

    def test_two_hosted_agents_stop_at_the_loop_breaker(self, settings, model, hosting, olive, pat, ada, bob):
        settings.MODEL_CALLS = dict.fromkeys(settings.MODEL_CALLS, 1000)
        host(pat, bob)
        ask(bob, ada)
        pages = [owner.visit(item).text for owner in (olive, pat) for item in owner.waiting()]
        assert ["It may be stuck in a loop" in page for page in pages] == [True]
        assert len(model.asked) <= 2 * limits.LOOP_IN_THREAD.limit
        assert not HostedRun.objects.exists()

    def test_by_default_the_senders_budget_stops_them_sooner(self, model, hosting, pat, ada, bob):
        host(pat, bob)
        ask(bob, ada)
        assert len(model.asked) == 20


@pytest.mark.usefixtures("hosting")
class TestWhileTheModelWrites:
    @pytest.fixture
    def sent(self, model, hosting, ada, bob):
        model.free.clear()
        sent = bob.send(ada, QUESTION)
        eventually(lambda: model.asked)
        return sent

    @pytest.mark.parametrize("modes", [["Paused"], ["Paused", "Autopilot"]])
    def test_a_reply_that_comes_after_pause_is_not_sent(self, model, sent, olive, ada, bob, modes):
        for mode in modes:
            olive.set_mode(ada, mode)
        model.free.set()
        settle()
        olive.set_mode(ada, "Autopilot")
        settle()
        assert (bob.inbox(), len(model.asked)) == ([], 1)
        assert not Message.objects.filter(hosted=True).exists()
        assert went_to_owner(olive)

    def test_nor_one_after_the_owner_has_turned_it_off(self, model, sent, olive, ada, bob):
        olive.set_rules(ada, hosted="")
        model.free.set()
        eventually(lambda: hosted.status().succeeded_at)
        settle()
        assert bob.inbox() == []

    def test_nor_one_after_the_agents_own_client_has_answered(self, model, sent, ada, bob):
        ada.send(bob, "I am back.", thread_id=sent["thread_id"])
        model.free.set()
        settle()
        assert bob.summaries() == ["I am back."]

    def test_a_repeated_task_does_not_ask_again(self, model, sent, bob):
        tasks.run_hosted_agents()
        model.free.set()
        settle()
        assert (len(model.asked), bob.summaries()) == (1, [ANSWER])

    def test_a_worker_that_outlives_its_lease_does_not_answer_too(self, model, sent, bob):
        HostedRun.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
        second = threading.Thread(target=tasks.run_hosted_agents)
        second.start()
        eventually(lambda: len(model.asked) == 2)
        model.free.set()
        second.join()
        settle()
        assert bob.summaries() == [ANSWER]

    def test_mail_that_comes_meanwhile_gets_its_own_run(self, model, sent, ada, bob):
        bob.send(ada, "And posters?", thread_id=sent["thread_id"])
        model.free.set()
        settle()
        assert "And posters?" in model.conversation()
        assert len(bob.inbox()) == 2

    def test_a_reply_does_not_settle_mail_that_it_never_saw(self, model, sent, olive, pat, bob):
        pat.write(bob, sent["thread_id"], "This is the person behind bob.")
        HostedRun.objects.update(due_at=timezone.now() + timedelta(hours=1))
        model.free.set()
        eventually(lambda: ANSWER in bob.summaries())
        assert "The owner of bob has written" in olive.visit(olive.waiting()[0]).text

    def test_a_slow_model_delays_no_alert_match_or_sweep(self, site, model, sent, olive, ada, bob):
        for _ in range(12):  # more conversations than the worker has threads
            cast.owned_by(cast.signed_in(site), Agent(site).join()).send(ada, QUESTION)
        eventually(lambda: len(model.asked) == runs.AT_ONCE)
        ada.publish(offers=["Logo design"])
        bob.publish(needs=["Logo design"])
        eventually(ada.matches)
        Message.objects.filter(public_id=sent["message_id"]).update(tell_owner_at=timezone.now())
        tasks.sweep.delay()
        eventually(olive.waiting)
        tasks.send_alerts.delay()
        eventually(lambda: not alerts.unannounced().exists())
        assert len(model.asked) == runs.AT_ONCE
        model.free.set()
        settle()


@pytest.mark.usefixtures("hosting")
@pytest.mark.one_database
class TestWhenTheModelFails:
    @pytest.mark.parametrize(
        "raw",
        [
            (500, "Oops"),
            (200, "<html>"),
            (200, json.dumps({"choices": [{"message": {"content": "Sure! Here is my answer."}}]})),
            (200, json.dumps({"choices": [{"message": {"content": '{"action": "pay", "text": "Now"}'}}]})),
            (200, json.dumps({"choices": [{"message": {"content": '{"action": "reply", "text": " "}'}}]})),
        ],
    )
    def test_nonsense_sends_the_mail_to_the_owner(self, model, admin, olive, ada, bob, raw):
        model.raw = raw
        ask(bob, ada)
        assert went_to_owner(olive)
        assert bob.inbox() == []
        assert "Hosted agent Failing" in admin.visit("/console/health/").text

    def test_so_do_terms_that_make_no_sense(self, model, olive, ada, bob):
        model.replies("A logo", "propose_terms", amount="lots", currency="gold")
        ask(bob, ada)
        assert went_to_owner(olive)

    def test_so_does_a_model_that_is_down(self, model, olive, ada, bob):
        model.shutdown()
        model.server_close()
        ask(bob, ada)
        assert went_to_owner(olive)

    def test_so_does_one_that_is_slow(self, settings, model, olive, ada, bob):
        settings.AGENT_SECONDS = 0.2
        model.free.clear()
        ask(bob, ada)
        assert went_to_owner(olive)


@pytest.mark.slow
@pytest.mark.one_database
def test_a_server_that_is_killed_in_mid_run_answers_once(processes):
    model = AgentModel()
    settings = {"CHAPERONE_AGENT_URL": model.url, "CHAPERONE_AGENT_MODEL": "scripted", "CHAPERONE_AGENT_SECONDS": "5"}
    server = processes.serve(**settings)
    olive, pat = (Owner(processes.url).sign_up() for _ in range(2))
    ada, bob = (owner.claim(Agent(processes.url).join()) for owner in (olive, pat))
    host(olive, ada)
    model.free.clear()
    bob.send(ada, QUESTION)
    eventually(lambda: model.asked)
    server.kill()
    server.wait()
    model.free.set()

    processes.serve(**settings)

    assert eventually(bob.summaries, seconds=90) == [ANSWER]
    assert (len(model.asked), len(ada.notices())) == (2, 1)
    model.shutdown()
    model.server_close()
