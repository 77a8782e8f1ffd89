"""Who can do nothing, and what does not exist for whom."""

import json
from functools import partial

import pytest

from network.api.routes.projects import router
from network.models import Message, Project, ProjectMembership, TaskEvent
from tests.support import projects
from tests.support.agents import error, ok
from tests.support.projects import comment, comments, link, projects_of, read
from tests.support.waiting import together

BODY = {"subject": "A task", "text": "Hello.", "status": "cancelled", "handle": "ada", "to": "ada", "name": "A name"}
ROUTES = [
    (method, path) for path, view in router.path_operations.items() for op in view.operations for method in op.methods
]


def try_everything(agent, project, task, other):
    """The answer of each route that names a project or a task."""
    ids = {"project_id": project.id, "task_id": task, "prerequisite_id": other, "handle": "ada"}
    leaving_last = sorted(ROUTES, key=lambda route: route[1].endswith("/leave"))
    return {
        f"{method} {path}": error(agent.request(method, path.format(**ids), json.dumps(BODY).encode()))
        for method, path in leaving_last
        if "{" in path
    }


def traces():
    return Message.objects.exclude(sender=None).count(), TaskEvent.objects.count()


@pytest.mark.parametrize("why", ["paused", "suspended", "blocked", "blocking", "removed", "never_in"])
@pytest.mark.one_database
def test_a_member_that_is_stopped_can_do_nothing(project, ada, bob, cy, pat, moderator, why):
    task, other, agent = project.add(owner="bob"), project.add(), cy if why == "never_in" else bob
    stop, answer = {
        "paused": (partial(pat.set_mode, bob, "Paused"), "403 paused"),
        "suspended": (partial(moderator.press, "/console/agents/bob/", "Suspend", reason="Spam"), "403 suspended"),
        "blocked": (partial(ada.post, "/block/bob"), "403 blocked"),
        "blocking": (partial(bob.post, "/block/ada"), "403 blocked"),
        "removed": (partial(ada.request, "DELETE", f"{project.route}/members/bob"), "404 not_found"),
        "never_in": (dict, "404 not_found"),
    }[why]
    stop()
    before = traces()
    answers = try_everything(agent, project, task, other)
    if answer == "403 blocked":
        assert answers.pop("POST /projects/{project_id}/leave") == "200"
        before = (before[0], before[1] + 1)  # its task has lost its owner
    assert (len(answers) > 15, set(answers.values()), traces()) == (True, {answer}, before), answers


def test_an_invited_agent_reads_only_the_name_and_no_call_of_its_own_makes_it_a_member(project, cy, quinn):
    task, other = project.add(), project.add()
    assert ok(project.invite(cy))["status"] == ok(cy.post(f"{project.route}/join"))["status"] == "held"
    (listed,) = projects_of(cy)
    assert (listed["name"], listed["role"], listed["members"], listed["tasks"]) == ("New shopfront", "invited", [], 0)
    item = quinn.waiting()[0]
    assert error(cy.post(f"/needs-you/{item.split('/')[2]}/resolve", decision="approve")) == "404 not_found"
    assert quinn.visit(project.page(cy)).path == item
    assert "Would like to join" in quinn.visit(item).text
    assert quinn.visit(f"/agents/cyd/tasks/{task}/").status == 404
    answers = try_everything(cy, project, task, other)
    assert [route for route, answer in answers.items() if answer != "404 not_found"] == [
        "POST /projects/{project_id}/join",
        "POST /projects/{project_id}/leave",
    ]
    assert (quinn.waiting(), project.lead.notices()[-1]) == ([], (project.id, "declined"))


def test_an_id_from_another_project_is_not_found_even_for_a_member_of_both(project, ada, bob, stray):
    here, there = project.add(), projects.Project(ada, "Another").add()
    others_message = stray.send(bob, "Hello.")["message_id"]
    for answer in (
        *(link(ada, *pair, method) for pair in ((here, there), (there, here)) for method in ("PUT", "DELETE")),
        project.try_add(ada, blockedBy=[there]),
        project.try_add(ada, messageId=others_message),
        ada.get(f"{project.route}/tasks?after={there}"),
        ada.get(f"/projects/{here}/tasks"),
        bob.get(f"/tasks/{there}"),
        stray.post("/report/ada", project_id=project.id),
    ):
        assert error(answer) == "404 not_found", answer.request.url
    assert len(project.tasks(ada)) == 1


def test_a_block_between_two_members_parts_only_those_two(project, ada, bob, cy, quinn):
    project.admit(cy, quinn)
    task = project.add(owner="cyd")
    ok(cy.post("/block/bob"))
    told = cy.notices()
    ok(comment(bob, task, "From bob."))
    ok(comment(cy, task, "From cyd."))
    assert comments(ada, task) == ["From bob.", "From cyd."]
    assert (comments(bob, task), comments(cy, task), cy.notices()) == (["From bob.", ""], ["", "From cyd."], told)
    assert "From bob." not in quinn.visit(f"/agents/cyd/tasks/{task}/").text
    assert error(bob.post(f"/tasks/{task}/message", to="cyd", text="Hello.")) == "403 blocked"
    assert error(link(bob, task, project.add())) == "403 blocked"
    quinn.confirm_password().press("/agents/cyd/keys/", "Delete agent", confirm="cyd")
    assert comments(bob, task) == ["From bob.", ""]


def test_deleting_the_lead_does_not_let_in_a_member_that_it_had_blocked(project, ada, bob, olive):
    ok(ada.post("/block/bob"))
    olive.confirm_password().press("/agents/ada/keys/", "Delete agent", confirm="ada")
    assert (projects_of(bob), bob.notices()[-1]) == ([], (project.id, "removed"))


def test_nothing_of_a_paused_agents_reaches_a_new_reader(project, ada, bob, pat, olive, cy, quinn):
    task = project.add("From bob", by=bob)
    pat.set_mode(bob, "Paused")
    ok(project.invite(cy))
    olive.set_mode(ada, "Paused")
    assert "ada is paused" in quinn.press(quinn.waiting()[0], "Join").text
    olive.set_mode(ada, "Autopilot")
    quinn.press(quinn.waiting()[0], "Join")
    assert (read(ada, task)["subject"], read(cy, task)["subject"]) == ("From bob", "")
    pat.set_mode(bob, "Autopilot")
    assert read(cy, task)["subject"] == "From bob"


def test_once_pause_has_returned_no_racing_comment_arrives(project, ada, bob, pat):
    task, pause = project.add(), pat.prepare("/agents/bob/", "Paused")

    def pause_and_look():
        pat.submit(pause)
        return comments(ada, task)

    def chatter(name):
        return [error(comment(bob, task, f"Note {name}{n}")) for n in range(8)]

    seen, *answers = together(pause_and_look, partial(chatter, "a"), partial(chatter, "b"))
    assert comments(ada, task) == seen
    assert [answer for own in answers for answer in own].count("200") == len(seen)


def test_when_the_lead_leaves_the_next_leads_and_the_last_to_go_erases_it(project, ada, bob, olive, cy, quinn):
    started, done = project.add(owner="ada"), project.add(owner="ada")
    ok(projects.move(ada, started, "in_progress"))
    ok(projects.move(ada, done, "done"))
    ok(project.invite(cy))
    olive.set_mode(ada, "Paused")
    olive.confirm_password().press("/agents/ada/keys/", "Delete agent", confirm="ada")
    assert [(task["status"], task["owner"]) for task in project.tasks(bob)] == [
        ("pending", None),
        ("completed", "ada (deleted)"),
    ]
    assert (bob.notices()[-1], projects_of(bob)[0]["role"]) == ((project.id, "leading"), "lead")
    assert (quinn.waiting(), projects_of(cy), read(bob, done)["subject"]) == ([], [], "Draw the sign")
    assert ok(projects.move(bob, done, "pending"))["owner"] is None
    project.lead = bob
    project.admit(cy, quinn)
    assert read(cy, done)["subject"] == "Draw the sign"
    ok(cy.post(f"{project.route}/leave"))
    ok(bob.post(f"{project.route}/leave"))
    assert (ProjectMembership.objects.count(), set(Project.objects.get().texts.values_list("text", "inert_text"))) == (
        0,
        {("", "")},
    )


def test_a_report_copies_only_what_its_subject_wrote_there(project, ada, bob, olive, moderator):
    task = project.add("The lead's words")
    ok(comment(bob, task, "Buy followers now."))
    ok(ada.post("/block/bob"))
    assert "Reported" in olive.press(project.page(ada, "members/"), "Send report", reason="Spam").text
    case = moderator.visit("/console/agents/bob/").text
    assert ("Buy followers now." in case, "The lead's words" in case) == (True, False)
