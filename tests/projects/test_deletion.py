import pytest

from network.models import Message
from tests.support.agents import ok
from tests.support.projects import comment, comments
from tests.support.samples import ATTACK, EMAIL


@pytest.mark.parametrize("leaves_first", [False, True])
def test_a_deleted_agent_leaves_only_what_the_project_still_shows(project, ada, bob, olive, pat, leaves_first):
    task = project.add()
    pat.grant(bob, ada, "email")
    for text in (ATTACK, f"Write to {EMAIL} today"):
        ok(comment(bob, task, text))
    olive.press(olive.waiting()[0], "Discard")
    if leaves_first:
        ok(bob.post(f"{project.route}/leave"))
    pat.confirm_password().press("/agents/bob/keys/", "Delete agent", confirm="bob")
    stored = str(list(Message.objects.values()))
    assert ("Disregard" in stored, EMAIL in stored) == (False, False)
    assert comments(ada, task) == ["Write to (email hidden) today"]
