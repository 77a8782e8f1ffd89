"""Inviting people in bulk or by one link, the limits by address that they are spared, and announcements."""

import csv
import io
from datetime import timedelta
from functools import partial

import pytest
from django.core import mail
from django.utils import timezone

from dashboard import address_lists
from network import limits
from network.models import SignupInvitation, SignupLink, User
from tests.support.agents import error
from tests.support.owners import Owner, Page
from tests.support.samples import MARKUP
from tests.support.waiting import eventually, together

PAGE = "/console/invitations/"
CLEAN = ["ana@example.org", "bo.li@example.com", "o'neil+work@mail.example.net"]
A, B, C = CLEAN


def invited():
    return list(SignupInvitation.objects.order_by("pk").values_list("email", flat=True))


def upload(admin, data):
    form = admin.prepare(PAGE, "Invite")
    return Page(admin.http.post(form.url, data=form.data, files={"file": ("people.csv", data)}))


def make_link(admin, cap):
    page = admin.press(PAGE, "Make a link", cap=str(cap), last_day=str(timezone.localdate() + timedelta(days=3)))
    return page.main.select_one("#link-rows code").get_text()


def join(person, link):
    return person.press(link, "Create account", email=person.email, password1=person.password)


@pytest.mark.one_database
@pytest.mark.parametrize(
    "text",
    [
        f"{A}, {B},{C},",
        f"{A}; {B};\r\n\r\n  {C.upper()}  \r\n{A}",
        f"{A} {B}\t{C}",
        f'Ana Núñez <{A}>, "Li, Bo" <{B}>; 李 <mailto:{C}>',
        f"- {A}\n2. {B}\n• {C}.",
        f"{A}，{B}、\u200b{C}\u00a0",
        f'Name,Email,Team\nAna,{A},Sales\n,,\n"Li, Bo",{B},"One\nTwo"\nNeil,{C},',
        f"Staff list\n\nName;E-Mail-Adresse\nAna;{A}\nBo;{B}\nNeil;{C}",
        f"Manager email\tEmail\nboss@example.org\t{A}\nboss@example.org\t{B}\n\t{C}",
        f"email\n{A}\n{B}\n{C}",
    ],
)
def test_a_list_as_people_write_it_reads_as_a_clean_one(text):
    read = address_lists.read(text, "emails")
    assert (list(read.addresses), read.unread) == (CLEAN, [])


@pytest.mark.one_database
class TestByAddress:
    def test_each_line_that_cannot_be_read_is_named_and_left_in_the_box(self, admin):
        bad = ["jane at example.org", "bo@example", f"{MARKUP}@", "jane doe@example.org"]
        page = admin.press(PAGE, "Invite", emails="\n".join([A, bad[0], "", bad[1], B, *bad[2:]]))
        assert invited() == [A, B]
        assert [line.get_text().split(",")[0] for line in page.main.select("#unread li")] == [
            f"Line {number}" for number in (2, 4, 6, 7)
        ]
        assert page.submission("Invite").data["emails"].splitlines() == bad

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
    def test_a_spreadsheets_file(self, admin, encoding):
        upload(admin, f"Email;Name\r\n{A};Núñez\r\n{B};Bo\r\n{C};Neil\r\n".encode(encoding))
        assert invited() == CLEAN

    @pytest.mark.parametrize(
        ("data", "said"),
        [
            (f"Email\n{A}".encode("utf-16"), "CSV UTF-8"),
            (f"Work,Home\nWork mail,Home mail\n{A},{B}".encode(), "“Work mail” and “Home mail” each hold addresses"),
            (b"\n" * 30_000, "up to 20,000 lines"),
        ],
        ids=["UTF-16", "two columns", "too long"],
    )
    def test_a_file_that_is_unreadable_or_ambiguous_invites_nobody(self, admin, data, said):
        assert said in upload(admin, data).text
        assert invited() == []

    def test_each_new_person_is_emailed_once_and_members_are_left_out(self, settings, admin, olive):
        settings.EMAIL_ENABLED = True
        for _ in range(2):
            page = admin.press(PAGE, "Invite", emails=f"{A} {B} {olive.email}", by_email="on")
        assert "Left out 1 with an account already" in page.soup.get_text()
        eventually(lambda: not SignupInvitation.objects.filter(email_is_due=True).exists() and len(mail.outbox) >= 2)
        assert sorted(email.to for email in mail.outbox) == [[A], [B]]

    def test_the_download_keeps_text_as_text(self, admin):
        admin.press(PAGE, "Invite", emails="=1+1@example.org")
        (row,) = csv.DictReader(io.StringIO(admin.http.get(f"{PAGE}?format=csv").content.decode("utf-8-sig")))
        assert row["email"] == "'=1+1@example.org"


class TestOneLink:
    def test_its_cap_holds_in_a_race(self, site, admin):
        admin.press("/console/rules/", "Save rules", sign_up="invitation")
        link, people = make_link(admin, 3), [Owner(site) for _ in range(6)]
        forms = {one: one.prepare(link, "Create account", email=one.email, password1=one.password) for one in people}
        together(*(partial(one.submit, form) for one, form in forms.items()))
        assert User.objects.filter(was_invited=True).count() == User.objects.count() - 1 == 3
        assert "no place left" in Owner(site).visit(link).text

    def test_it_ends_on_its_date_or_when_withdrawn(self, admin, visitor):
        link = make_link(admin, 3)
        admin.press(PAGE, "Withdraw")
        assert "was withdrawn" in visitor.visit(link).text
        link = make_link(admin, 3)
        SignupLink.objects.update(expires_at=timezone.now())
        assert "has expired" in visitor.visit(link).text


class TestLimitsByAddress:
    @pytest.mark.slow
    @pytest.mark.one_database
    def test_200_invited_people_in_one_office_meet_none(self, site, admin, new_agent):
        """Half have a link of their own, and half share one. Either half is more than the budgets allow."""
        people, shared = [Owner(site) for _ in range(200)], make_link(admin, 100)
        admin.press(PAGE, "Invite", emails=", ".join(one.email for one in people[::2]))
        rows = csv.DictReader(io.StringIO(admin.http.get(f"{PAGE}?format=csv").content.decode("utf-8-sig")))
        links = {row["email"]: row["link"] for row in rows}
        for person in people:
            welcome = join(person, links.get(person.email, shared))
            assert welcome.path == "/", welcome.text
            code = welcome.text.partition("--pair ")[2].split()[0]
            assert error(new_agent().try_register(pair=code)) == "200"
            person.http.close()

    @pytest.mark.one_database
    @pytest.mark.parametrize(("trusted", "is_limited"), [([], True), (["127.0.0.0/8"], False)])
    def test_others_meet_them_unless_the_operator_names_their_network(self, site, settings, trusted, is_limited):
        settings.TRUSTED_NETWORKS = trusted
        statuses = {join(Owner(site), "/accounts/signup/").status for _ in range(limits.SIGN_UPS.limit + 1)}
        assert (429 in statuses) == is_limited


def test_an_announcement_shows_until_each_member_puts_it_away(admin, olive, pat, ada):
    def shown(member):
        return (found := member.visit("/agents/").soup.find(id="announcement")) and found.get_text()

    admin.press("/console/rules/", "Save announcement", announcement=f"Down on Friday. {MARKUP}")
    assert f"Down on Friday. {MARKUP}" in shown(olive)
    assert olive.press("/agents/", "Got it").path == "/agents/"
    assert (shown(olive), bool(shown(pat))) == (None, True)
    admin.press("/console/rules/", "Save announcement", announcement="Down on Monday.")
    assert "Monday" in shown(olive)
    admin.press("/console/rules/", "Save announcement", announcement="")
    assert shown(pat) is None
