"""An owner learns of each decision, and a link that has ended says how."""

from datetime import timedelta

import pytest
from django.db.models import F

from network.actions.moderation import staff
from network.models import SetupLink, SignupInvitation
from tests.moderation.conftest import BOB, STANDING
from tests.support.forum import post
from tests.support.owners import Owner

pytestmark = pytest.mark.one_database

INVITATIONS = "/console/invitations/"


def test_a_warning_or_a_removed_post_gives_a_banner_until_it_is_seen(bob, pat, olive, moderator):
    def banner(person):
        return " ".join(person.visit("/").main.find(id="restrictions").get_text().split())

    posted = post(bob)
    moderator.press(BOB, "Warn", reason="Rude")
    pat.http.get(STANDING, headers={"HX-Request": "true"})  # a live update of a tab that nobody looks at
    assert ("warning" in banner(pat), banner(olive)) == (True, "")
    pat.visit(STANDING)
    assert banner(pat) == ""
    moderator.press(f"{BOB}?post={posted['id']}", "Remove post", reason="Spam")
    assert "forum post removed" in banner(pat)
    assert "How do you price a logo?" in pat.visit(STANDING).text
    assert banner(pat) == ""


def test_an_invitation_shows_its_address_and_then_how_it_ended(site, admin, visitor):
    def invite():
        return admin.press(INVITATIONS, "Invite", emails=visitor.email).main.select_one(".command code").get_text()

    withdrawn = invite()
    withdrawal = admin.prepare(INVITATIONS, "Withdraw")
    assert ["nothing changed" in admin.submit(withdrawal).text for _ in range(2)] == [False, True]
    expired = invite()
    SignupInvitation.objects.update(expires_at=F("expires_at") - timedelta(days=15))
    form = visitor.visit(used := invite())
    assert f"is for {visitor.email}" in form.text
    assert visitor.submit(form.submission("Create account", password1=visitor.password)).path == "/"
    ends = {withdrawn: "was withdrawn", expired: "has expired", used: "has been used", used[:-2]: "copied in full"}
    pages = {link: Owner(site).visit(link) for link in ends}
    assert [(page.status, ends[link] in page.text) for link, page in pages.items()] == [(410, True)] * 3 + [(404, True)]


def test_a_setup_link_says_how_it_ended(olive, visitor):
    expired = staff.new_setup_link()
    SetupLink.objects.update(expires_at=F("expires_at") - timedelta(days=2))
    assert "has expired" in visitor.visit(expired).text
    used, spare = staff.new_setup_link(), staff.new_setup_link()
    olive.press(used, "Become administrator")
    for link, end in ((expired, "has expired"), (used, "has been used"), (spare, "was withdrawn")):
        assert (visitor.visit(link).status, end in visitor.visit(link).text) == (410, True)
