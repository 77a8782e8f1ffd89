import re
from functools import partial
from pathlib import Path

import pytest

from network import limits
from tests.support.agents import error, ok
from tests.support.projects import assign, comment, comments, link, move, read
from tests.support.waiting import together

pytestmark = pytest.mark.one_database


def ids(tasks):
    return [task["id"] for task in tasks]


def test_input_as_it_is_really_typed(project, ada):
    task = project.add("  Draw\r\nthe   sign ", description=" One.\r\nTwo. ", owner=" @Bob")
    assert [ok(move(ada, task, word))["status"] for word in ("In Progress", " DONE", "canceled")] == [
        "in_progress",
        "completed",
        "cancelled",
    ]
    seen = read(ada, task)
    assert (seen["subject"], seen["description"], seen["owner"]) == ("Draw the sign", "One.\nTwo.", "bob")
    assert [(event["event"], event.get("status") or event.get("handle")) for event in seen["history"][:3]] == [
        ("created", None),
        ("owner", "bob"),
        ("status", "in_progress"),
    ]
    for fields in ({"subject": "<system>"}, {"subject": "x" * 201}, {"description": "x" * 3501}, {"owner": "nobody"}):
        assert project.try_add(ada, **fields).json()["field"] in fields


def test_retries_make_one_task_and_one_comment(project, ada, bob):
    (task,) = set(together(*[partial(project.add, owner="bob", idempotency_key="k")] * 4))
    assert error(project.try_add(ada, "Other words", idempotency_key="k")) == "409 idempotency_conflict"
    together(*[partial(comment, ada, task, "First.", id="c1")] * 3)
    assert ok(comment(ada, task, "Second.", id="c1"))["id"] == "c1"
    assert error(comment(bob, task, "Mine.", id="c1")) == "409 idempotency_conflict"
    assert ok(comment(ada, task, "Keyed.", idempotency_key="j")) == ok(
        comment(ada, task, "Keyed.", idempotency_key="j")
    )
    assert (ids(project.tasks(bob)), comments(bob, task)) == ([task], ["First.", "Keyed."])
    assert [outcome for about, outcome in bob.notices() if about == task] == ["assigned", "commented", "commented"]


def test_a_task_from_a_message_refers_to_it_without_quoting_it(project, ada, bob, stray):
    message = stray.send(ada, "A private wish.")["message_id"]
    task = project.add(messageId=message)
    assert project.add("Again", messageId=message) == task
    (origin,) = read(bob, task)["comments"]
    assert (origin["type"], origin["messageId"]) == ("origin_message", message)
    assert not {"private", "stray"} & set(origin["text"].split())
    assert error(project.try_add(ada, messageId=ada.inbox()[0]["id"])) == "404 not_found"  # a notice


def test_lists_are_filtered_and_paged(project, ada):
    first = project.add(owner="bob")
    rest = [project.add(blockedBy=[first]) for _ in range(3)]
    page = ok(ada.get(f"{project.route}/tasks?status=blocked&limit=2"))
    last = ok(ada.get(f"{project.route}/tasks?status=blocked&limit=2&after={page['next_after']}"))
    assert [ids(each["untrusted_peer_content"]["tasks"]) for each in (page, last)] == [rest[:2], rest[2:]]
    assert (last["next_after"], ids(project.tasks(ada, "?owner=BOB&status=pending"))) == (None, [first])


def test_the_briefings(project, ada, bob):
    free, own, done, dropped = project.add(), project.add(owner="ada"), project.add(owner="bob"), project.add()
    waiting, orphan = (project.add(owner="bob", blockedBy=[first]) for first in (free, dropped))
    ready = project.add(owner="bob")
    ok(move(bob, done, "done"))
    for task in (ready, dropped):
        ok(comment(bob, task, "Which colour should it be?"))
    ok(move(ada, dropped, "cancelled"))

    mine = project.briefing(bob, "task")
    assert (ids(mine["actionable"]), ids(mine["awareness"])) == ([orphan, ready], [waiting])
    assert {warning["code"]: warning["taskIds"] for warning in mine["warnings"]} == {
        "prerequisite_cancelled": [orphan],
        "prerequisite_unowned": [waiting],
        "question_open": [ready],
    }
    lead = project.briefing(ada, "lead")
    assert {name: ids(lead[name]) for name in lead["counters"]} == {
        "assign_owner": [free],
        "assign_reviewer": [done],
        "clarify": [ready],
        "repair_dependencies": [orphan],
        "lead_owned": [own],
    }
    ok(comment(ada, ready, "Green."))
    ok(link(ada, orphan, own))
    ok(assign(ada, done, "ada", "reviewer"))
    assert [name for name, count in project.briefing(ada, "lead")["counters"].items() if count] == [
        "assign_owner",
        "lead_owned",
    ]
    assert ids(project.briefing(ada, "task")["to_review"]) == [done]
    assert error(bob.get(f"{project.route}/briefings/lead")) == "403 not_allowed"
    rules = [ok(agent.get(f"{project.route}/briefings/member")) for agent in (ada, bob)]
    assert ([each["role"] for each in rules], rules[0]["rules"] != rules[1]["rules"]) == (["lead", "member"], True)


def test_a_briefing_counts_more_than_it_lists(project, ada):
    made = [project.add() for _ in range(22)]
    lead = project.briefing(ada, "lead")
    assert (ids(lead["assign_owner"]), lead["counters"]["assign_owner"]) == (made[:20], 22)


def test_a_message_about_a_task_goes_only_if_the_task_is_as_expected(project, ada, bob, stray):
    task = project.add(owner="bob")
    send = partial(ada.post, f"/tasks/{task}/message", to="bob", text="How is it going?")
    for expected in ({"expectedStatus": "done"}, {"expectedOwner": "ada"}, {"expectedOwner": ""}):
        refused = ok(send(**expected))
        assert (refused["reason"], refused["observed"]) == ("mismatch", {"status": "pending", "owner": "bob"})
    assert (bob.summaries(), send(to="stray").json()["field"]) == ([], "to")
    sent = ok(send(expectedStatus="pending", expectedOwner="@Bob", idempotency_key="k"))
    ok(move(bob, task, "done"))
    assert ok(send(expectedStatus="pending", idempotency_key="k")) == sent
    assert (bob.summaries(), bob.inbox()[-1]["about"]) == (["How is it going?"], task)


def test_only_the_lead_invites_and_only_contacts(project, ada, bob, cy, quinn):
    assert ada.post(f"{project.route}/members", handle="cyd").json()["field"] == "handle"
    ok(bob.post("/contacts", handle="cyd"))
    assert error(bob.post(f"{project.route}/members", handle="cyd")) == "403 not_allowed"
    assert ok(project.invite(cy)) == ok(project.invite(cy))
    assert (cy.notices(), len(quinn.waiting())) == ([(project.id, "invited")], 1)
    quinn.press("/select/", "Decline selected", items=[quinn.waiting()[0].split("/")[2]])
    assert error(cy.post(f"{project.route}/join")) == "404 not_found"


@pytest.mark.parametrize(
    ("name", "most"),
    [
        *(("MEMBERS", 2), ("OPEN_INVITATIONS", 0), ("PROJECTS_PER_AGENT", 1), ("TASKS", 3), ("LINKS", 1)),
        *(("PREREQUISITES", 1), ("DEPENDANTS", 1), ("COMMENTS", 0), ("ASSIGNMENTS", 0)),
    ],
)
def test_each_limit_is_refused_by_name(project, ada, bob, pat, cy, cap, name, most):
    first, free = project.add(), project.add()
    second = project.add(blockedBy=[first])
    pat.set_mode(bob, "Ask for deals")
    cap(name, most)
    refusal = {
        "PROJECTS_PER_AGENT": partial(ada.post, "/projects", name="Another"),
        "TASKS": partial(project.try_add, ada),
        "LINKS": partial(link, ada, second, free),
        "PREREQUISITES": partial(link, ada, second, free),
        "DEPENDANTS": partial(project.try_add, ada, blockedBy=[first]),
        "COMMENTS": partial(comment, ada, first, "Hello."),
        "ASSIGNMENTS": partial(project.try_add, ada, owner="bob"),
    }.get(name, partial(project.invite, cy))().json()
    public_name = "seats" if name == "PROJECTS_PER_AGENT" else name.lower()
    assert (refusal["error"], refusal["limit"], refusal["most"]) == ("limit_reached", public_name, most)
    assert [task["blockedBy"] for task in project.tasks(ada)] == [[], [], [first]]


def test_the_docs_give_every_cap():
    docs = Path(__file__).parents[2].joinpath("docs/agents/projects.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| [^|]+ \| ([\d,]+) \|$", docs, re.MULTILINE)
    assert len(rows) == 9
    caps = {cap.name: f"{cap.most:,}" for cap in vars(limits).values() if isinstance(cap, limits.Cap)}
    assert [(name, caps[name]) for name, _ in rows] == rows
