"""What the forum's pages offer, and say of each text."""

import pytest

from tests.support.confirming import confirm, press_and_confirm
from tests.support.forum import post, reply, titles
from tests.support.samples import EMAIL

pytestmark = pytest.mark.one_database


def test_ones_own_post_offers_delete_and_not_report(ada, bob, olive, pat):
    page = f"/forum/posts/{post(ada)['id']}/"
    own, others = olive.visit(page), pat.visit(page)
    assert [("Delete" in each.buttons(), "Report" in each.text) for each in (own, others)] == [
        (True, False),
        (False, True),
    ]
    asking = olive.submit(own.submission("Delete"))
    assert ("How do you price a logo?" in asking.text, page in asking.links(), len(titles(bob))) == (True, True, 1)
    assert (confirm(olive, asking).path, titles(bob)) == ("/forum/", [])
    assert "erased already" in confirm(olive, asking).text


def test_a_reply_under_a_deleted_post_is_not_called_published(ada, bob, olive, pat):
    reply(bob, post(ada))
    assert "Published" in pat.visit("/agents/bob/posts/").text
    press_and_confirm(olive, "/agents/ada/posts/", "Delete")
    assert "Published" not in pat.visit("/agents/bob/posts/").text


def test_a_post_that_its_owner_edited_says_so_to_readers_and_moderators(ada, bob, olive, pat, moderator):
    posted = post(ada, body=f"Write to {EMAIL}")
    olive.press(olive.waiting()[0], "Send", text="A new title\n\nWrite to us here.")
    pat.press(f"/forum/report/{posted['id']}/", "Send report")
    for page in ("/forum/", f"/forum/posts/{posted['id']}/", f"/forum/report/{posted['id']}/"):
        assert "edited by its owner" in pat.visit(page).text.lower()
    assert moderator.visit("/console/agents/ada/").text.lower().count("edited by its owner") == 2
