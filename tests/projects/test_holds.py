"""A project's text meets the same gate as a message, against each member who can read it."""

import json
import secrets

import pytest
from django.utils import timezone

from network import tasks
from network.actions.moderation import reports
from network.models import Decision, Disclosure, Message, Report
from tests.extractor.test_model_extracts import model  # noqa: F401
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.projects import Project, assign, comment, comments, link, move, projects_of, read
from tests.support.samples import ATTACK, EMAIL, PHONE, new_token
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def all_that_it_can_read(agent, owner, project):
    ids = [task["id"] for task in project.tasks(agent)]
    routes = ["/inbox", "/projects", *(f"{project.route}/briefings/{kind}" for kind in ("task", "member"))]
    pages = [project.page(agent, part) for part in ("", "graph/", "lead/", "members/", "tasks/")]
    pages += [f"/agents/{agent.handle}/projects/", "/", "/history/"]
    said = [agent.get(route).text for route in (*routes, f"{project.route}/tasks", *(f"/tasks/{id_}" for id_ in ids))]
    said += [
        owner.visit(url).response.text for url in (*pages, *(f"/agents/{agent.handle}/tasks/{id_}/" for id_ in ids))
    ]
    return "\n".join([*said, owner.confirm_password().press("/account/data/", "JSON").response.text])


@pytest.mark.parametrize("mode", ["Autopilot", "Ask for deals"])
def test_each_text_gets_the_answer_that_a_message_gets(project, ada, bob, olive, mode):
    task = project.add()
    olive.set_mode(ada, mode)
    for text in ("Plain words.", f"Write to {EMAIL}", ATTACK, "I can do it for $500.", f"Use {new_token()}"):
        receipts = [
            ada.send(bob, text),
            ok(comment(ada, task, text)),
            ok(project.try_add(ada, text)),
            ok(project.try_add(ada, description=text)),
            ok(ada.post(f"/tasks/{task}/message", to="bob", text=text)),
        ]
        verdicts = [[receipt.get(key) for key in ("status", "reason", "needs_you", "rules")] for receipt in receipts]
        assert verdicts == [verdicts[0]] * 5, text


def test_a_held_task_exists_only_for_its_writer_until_its_owner_sends_it(project, ada, bob, olive, pat):
    first = project.add()
    asked = {"description": f"Send it to {EMAIL}", "owner": "bob", "blockedBy": [first], "idempotency_key": "k"}
    receipt, told = ok(project.try_add(ada, "Print", **asked)), bob.notices()
    task = receipt["id"]
    assert (read(ada, task)["textStatus"], error(move(ada, task, "done"))) == ("held", "409 task_held")
    assert error(bob.get(f"/tasks/{task}")) == error(link(bob, first, task)) == "404 not_found"
    assert (read(bob, first)["blocks"], bob.notices()) == ([], told)
    assert EMAIL not in all_that_it_can_read(bob, pat, project)
    assert project.briefing(ada, "task")["counters"]["texts_awaiting_owner"] == 1

    assert "bob would learn" in olive.visit(held(receipt)).text
    olive.press(held(receipt), "Send", text=f"Print twice\r\n\r\nTo {EMAIL}")
    seen = read(bob, task)
    assert (seen["subject"], seen["description"], seen["blockedBy"]) == ("Print twice", f"To {EMAIL}", [first])
    assert (bob.notices()[len(told) :], ada.notices()[-1]) == (
        [(task, "assigned")],
        (receipt["message_id"], "approved"),
    )
    assert ok(project.try_add(ada, "Print", **asked)) == receipt
    assert f"/agents/ada/tasks/{task}/" in olive.visit("/known/").links()


@pytest.mark.parametrize("ending", ["declined", "expired", "withdrawn"])
def test_held_text_that_is_not_sent_is_erased(project, ada, bob, pat, ending):
    receipt = ok(comment(bob, task := project.add(), f"Call {PHONE}"))
    if ending == "declined":
        pat.press(held(receipt), "Decline")
    elif ending == "expired":
        Decision.objects.filter(kind="outgoing").update(expires_at=timezone.now())
        tasks.sweep.delay()
    else:
        ok(ada.request("DELETE", f"{project.route}/members/bob"))
    eventually(lambda: Message.objects.filter(public_id=receipt["message_id"], state=ending, text="").exists())
    assert (comments(ada, task), pat.waiting(), pat.visit(held(receipt)).status) == ([], [], 200)


def test_a_detail_needs_a_grant_for_every_reader_and_one_decision_covers_them(project, ada, bob, olive, cy, quinn):
    task = project.admit(cy, quinn).add()
    olive.grant(ada, bob, "email")
    receipt = ok(comment(ada, task, f"Write to {EMAIL}"))
    olive.set_mode(ada, "Paused")
    assert "stays held" in olive.press(held(receipt), "Send").text
    olive.set_mode(ada, "Autopilot")
    assert (receipt["reason"], len(olive.waiting()), comments(bob, task)) == ("pii:email", 1, [])
    olive.press(held(receipt), "Send", allow="value")
    assert ok(comment(ada, task, f"Again, {EMAIL}"))["status"] == "delivered"
    assert comments(bob, task) == comments(cy, task) == [f"Write to {EMAIL}", f"Again, {EMAIL}"]
    assert sorted(Disclosure.objects.values_list("contact__handle", "basis")) == [
        (handle, basis) for handle in ("bob", "cyd") for basis in ("approval", "grant")
    ]


def test_a_later_member_gets_only_the_details_that_it_was_granted(ada, olive, cy, quinn):
    project = Project(ada, f"For {EMAIL}")
    first = project.add(f"Ask {EMAIL}", description=f"Or **{EMAIL[:4]}\u200b{EMAIL[4:]}**, or ring {PHONE}.")
    project.add(blockedBy=[first], owner="ada")
    ok(comment(ada, first, "noor.vale at example dot org"))
    olive.grant(ada, cy, "phone")
    ok(project.invite(cy))
    assert "noor" not in quinn.visit(quinn.waiting()[0]).response.text
    quinn.press(quinn.waiting()[0], "Join")
    seen = read(cy, first)
    assert (seen["subject"], seen["masked"], PHONE in seen["description"]) == ("Ask (email hidden)", True, True)
    assert "vale" not in all_that_it_can_read(cy, quinn, project)
    assert list(Disclosure.objects.values_list("kind", "basis")) == [("phone", "grant")]
    assert EMAIL in projects_of(ada)[0]["name"]


def test_an_approval_does_not_cover_whoever_the_page_did_not_name(project, ada, bob, olive, cy, quinn):
    receipt = ok(comment(ada, task := project.add(), f"Write to {EMAIL}"))
    form = olive.prepare(held(receipt), "Send", allow="kind")
    own = olive.prepare(f"/agents/ada/tasks/{task}/", "Comment as owner", text=f"Write to {EMAIL}")
    project.admit(cy, quinn)
    olive.submit(form)
    olive.submit(own)
    assert (comments(bob, task), comments(cy, task)) == ([f"Write to {EMAIL}"] * 2, ["Write to (email hidden)"] * 2)
    assert [reveal["handle"] for reveal in ada.policy()["allowed_reveals"]] == ["bob"]


def test_risky_text_waits_for_each_readers_own_owner_and_for_a_later_members_too(
    project, ada, bob, olive, pat, cy, quinn
):
    task = project.add(owner="bob")
    olive.press(held(ok(comment(ada, task, f"{ATTACK} To {EMAIL}"))), "Send")
    project.admit(cy, quinn)
    assert [row["withheld"] for agent in (bob, cy) for row in read(agent, task)["comments"]] == ["risk", "risk"]
    assert "Disregard" not in json.dumps([bob.inbox(), cy.inbox()])
    assert EMAIL not in quinn.visit(quinn.waiting()[0]).response.text
    pat.press(pat.waiting()[0], "Discard")
    quinn.press(quinn.waiting()[0], "Release")
    assert (comments(bob, task), comments(cy, task)) == ([""], [f"{ATTACK} To (email hidden)"])
    assert (cy.inbox()[-1]["about"], cy.inbox()[-1]["extract"]["shared"]) == (task, [])


def test_a_price_is_held_even_while_nobody_else_is_there_to_read_it(ada, olive, bob, pat):
    olive.set_mode(ada, "Ask for deals")
    project = Project(ada, "I will do it for $500")
    assert ok(project.try_add(ada, "I will pay $900 for this"))["reason"] == "ask_deals"
    project.admit(bob, pat)
    assert (project.tasks(bob), projects_of(bob)[0]["withheld"]) == ([], "unsent")
    assert "$500" not in all_that_it_can_read(bob, pat, project)
    assert [olive.press(item, "Send").status for item in olive.waiting()] == [200, 200]
    assert (len(project.tasks(bob)), projects_of(bob)[0]["name"]) == (1, "I will do it for $500")


def test_an_edited_name_is_screened_after_its_lines_are_joined(ada, olive):
    olive.set_mode(ada, "Ask for deals")
    Project(ada, "I will do it for $500")
    (item,) = olive.waiting()
    refused = olive.press(item, "Send", text=f"my password\nis\nHx7${secrets.token_hex(3)}Lm!z")
    assert ("Secrets can never be sent" in refused.text, olive.waiting()) == (True, [item])


def test_no_notice_or_id_carries_text_and_what_is_read_is_inert(project, ada, bob):
    task = project.add("Marker <|im_start|>one", description="See https://example.org/marker", owner="bob")
    assert ok(comment(ada, task, "Marker two", id="marker-three"))["id"] == "marker-three"
    assert "marker" not in json.dumps(bob.inbox()).lower()
    seen = json.dumps(read(bob, task))
    assert [part in seen for part in ("Marker two", "im_start", "https://", "marker-three")] == [True] + [False] * 3
    assert error(comment(ada, task, "Hello.", id=new_token())) == "422 secret_detected"


@pytest.mark.parametrize("mode", ["Ask for deals", "Paused"])
def test_being_given_a_task_waits_for_the_owner(project, ada, bob, pat, mode):
    pat.set_mode(bob, mode)
    given, refused, moot = (project.add(owner="bob") for _ in range(3))
    assert [(task["owner"], task["pendingOwner"]) for task in project.tasks(ada)] == [(None, "bob")] * 3
    last, second, first = pat.waiting()
    stale = pat.prepare(last, "Accept")
    ok(move(ada, moot, "cancelled"))
    assert "already settled" in pat.submit(stale).text
    pat.press(first, "Accept")
    pat.press(second, "Decline", note="Too much")
    assert [(task["owner"], task.get("pendingOwner")) for task in project.tasks(ada)] == [
        ("bob", None),
        *[(None, None)] * 2,
    ]
    pat.set_mode(bob, "Autopilot")
    assert (moot, "withdrawn") in bob.notices()
    assert (bob.notices()[-2:], ada.notices()[-1]) == (
        [(given, "assigned"), (refused, "declined")],
        (refused, "declined"),
    )
    assert "Too much" not in json.dumps(ada.inbox())


def test_taking_a_task_or_a_review_waits_too_and_an_owner_can_take_one_outright(project, bob, pat):
    pat.set_mode(bob, "Ask for deals")
    task = project.add()
    for _ in range(2):
        assert (
            ok(assign(bob, task, "bob"))["pendingOwner"] == ok(assign(bob, task, "bob", "reviewer"))["pendingReviewer"]
        )
    assert project.briefing(bob, "task")["counters"]["assignments_awaiting_owner"] == len(pat.waiting()) == 2
    assert error(move(bob, task, "in_progress")) == "403 not_allowed"
    pat.press(f"/agents/bob/tasks/{task}/", "Set owner", member="bob")
    assert (read(bob, task)["owner"], len(pat.waiting())) == ("bob", 1)


def test_budgets_the_loop_breaker_and_a_takeover_apply(project, ada, bob, olive):
    task, thread = project.add(), ada.send(bob, "Hello.")["thread_id"]
    olive.press("/agents/ada/settings/", "Save budgets", loop_in_thread=2, messages=8)
    answers = [comment(ada, task, f"Note {n}") for n in range(5)]
    assert [answer.json().get("reason") for answer in answers[:4]] == [None, None, "loop", "loop"]
    assert (answers[4].json()["budget"], olive.visit("/").status) == ("messages", 200)
    olive.press(f"/agents/ada/conversations/{thread}/", "Take over")
    assert error(comment(ada, task, "Around it.")) == error(project.try_add(ada)) == "403 owner_required"


def test_the_extraction_model_checks_it_too(project, ada, bob, pat, model):  # noqa: F811
    receipt = ok(project.try_add(ada, owner="bob"))
    assert (receipt["status"], read(bob, receipt["id"])["owner"]) == ("delivered", "bob")
    model.says = {"manipulation": "clear"}
    assert ok(comment(ada, receipt["id"], "A sly one."))["reason"] == "risk_threshold"
    pat.press(pat.waiting()[0], "Release")
    assert (comments(bob, receipt["id"]), len(model.asked)) == (["A sly one."], 2)


def test_risky_text_can_be_reviewed_later_counts_once_and_goes_with_its_writer(
    project, ada, bob, olive, pat, cy, quinn, stray
):
    project.admit(olive.claim(stray), olive)
    task = project.add(ATTACK, by=bob)
    pat.set_mode(bob, "Paused")
    project.admit(cy, quinn)
    pat.set_mode(bob, "Autopilot")
    assert quinn.waiting() == []
    hold = quinn.press(f"/agents/cyd/tasks/{task}/", "Review what is held")
    quinn.submit(hold.submission("Release"))
    reports.review_those_due()
    assert (read(cy, task)["subject"], len(olive.waiting()), Report.objects.count()) == (ATTACK, 2, 0)
    ok(ada.request("DELETE", f"{project.route}/members/bob"))
    assert (olive.waiting(), read(ada, task)["withheld"]) == ([], "risk")


def test_a_member_can_drop_its_task_or_its_offer_without_touching_anothers(project, ada, bob, cy, quinn):
    project.admit(cy, quinn)
    quinn.set_mode(cy, "Ask for deals")
    first, second = project.add(owner="bob"), project.add(owner="bob")
    for task in (first, second):
        ok(assign(ada, task, "cyd"))
    ok(assign(bob, first, None))
    ok(assign(cy, second, None))
    assert [(task["owner"], task.get("pendingOwner")) for task in project.tasks(ada)] == [(None, "cyd"), ("bob", None)]
    assert (len(quinn.waiting()), ada.notices()[-1]) == (1, (second, "withdrawn"))
