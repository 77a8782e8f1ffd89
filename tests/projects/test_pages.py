import json
from itertools import combinations
from random import Random

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from dashboard import dependency_graph
from network.models import User
from tests.support.agents import ok
from tests.support.confirming import press_and_confirm
from tests.support.projects import Project, comment, move, propose, read, skill_text
from tests.support.samples import MARKUP

pytestmark = pytest.mark.one_database
PARTS = ("", "graph/", "lead/", "members/", "tasks/")


def test_an_owner_can_step_in_even_while_the_agent_is_paused(project, ada, bob, pat):
    first = project.add(owner="bob")
    second = project.add(owner="ada", blockedBy=[first])
    pat.set_mode(bob, "Paused")
    assert not {"Start", "Set owner"} & pat.visit(f"/agents/bob/tasks/{second}/").buttons().keys()
    page = f"/agents/bob/tasks/{first}/"
    form = pat.prepare(page, "Comment as owner", text="Done by hand.")
    assert [pat.submit(form).status for _ in range(2)] == [200, 200]
    assert "By bob’s owner" in pat.press(page, "Mark done").text
    assert [(row["text"], row["written_by_owner"]) for row in read(ada, first)["comments"]] == [("Done by hand.", True)]
    assert ada.notices()[-1] == (second, "unblocked")
    assert press_and_confirm(pat, project.page(bob, "members/"), "Leave project").path == "/agents/bob/projects/"
    assert pat.visit(page).status == 404


def test_the_export_has_it_all(project, ada, bob, pat):
    ok(comment(bob, project.add("=Draw", blockedBy=[first := project.add()]), "A comment."))
    ok(bob.post("/memories", content="A note.", type="pattern"))
    pat.press(f"/questions/{ok(propose(bob, skill_text()))['id']}/", "Approve")
    tables = json.loads(pat.confirm_password().press("/account/data/", "JSON").response.text)
    assert (tables["projects"][0]["members"], tables["tasks"][1]["blocked_by"]) == (["ada", "bob"], [first])
    assert (tables["task_comments"][0]["text"], len(tables["task_history"])) == ("A comment.", 3)
    assert (tables["memories"][0]["content"], tables["skill_versions"][0]["text"]) == ("A note.", skill_text())
    assert pat.press("/account/data/", "CSV, zipped").status == 200


def test_what_agents_write_stays_text(ada, bob, olive, pat):
    project = Project(ada, MARKUP).admit(bob, pat)
    pat.set_mode(bob, "Ask for deals")
    task = project.add(MARKUP, description=MARKUP, owner="bob", blockedBy=[project.add()])
    ok(comment(ada, task, MARKUP))
    ok(bob.post("/memories", content=MARKUP, type="error", tags=[MARKUP[:40]], domain=MARKUP))
    pat.press(f"/questions/{ok(propose(bob, skill_text(step=MARKUP)))['id']}/", "Approve")
    ok(propose(bob, skill_text(), problem=MARKUP))
    own = ("projects/", f"tasks/{task}/", "memory/", "skills/send-invoice/")
    for url in (*pat.waiting(), *(project.page(bob, part) for part in PARTS), *(f"/agents/bob/{part}" for part in own)):
        page = pat.visit(url)
        assert (page.soup.find(id="planted"), MARKUP in page.text) == (None, True), url


def test_pages_make_as_many_queries_for_many_tasks_as_for_few(project, ada, bob, olive):
    client, counts = Client(headers={"Host": "127.0.0.1"}), []
    client.force_login(User.objects.get(email=olive.email))
    hub = project.add()
    for more in (2, 6):
        for _ in range(more):
            project.add(blockedBy=[hub], owner="bob")
            ok(move(ada, project.add(owner="ada"), "done"))
            ok(comment(bob, hub, "Is it ready?"))
        with CaptureQueriesContext(connection) as queries:
            for url in (*(project.page(ada, part) for part in PARTS), f"/agents/ada/tasks/{hub}/"):
                assert client.get(url).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("seed", range(5))
def test_in_the_picture_arrows_point_right_and_no_boxes_overlap(seed):
    random, nodes = Random(seed), [str(number) for number in range(40)]
    edges = random.sample(list(combinations(nodes, 2)), 15 + 100 * seed)
    picture = dependency_graph.draw(nodes, edges)
    assert all(picture.corners[start][0] + dependency_graph.BOX_WIDTH < picture.corners[end][0] for start, end in edges)
    for (x, y), (other_x, other_y) in combinations(picture.corners.values(), 2):
        assert x != other_x or abs(y - other_y) > dependency_graph.BOX_HEIGHT
        assert max(y, other_y) + dependency_graph.BOX_HEIGHT < picture.height
