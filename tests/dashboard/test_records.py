import csv
import io
import zipfile

import pytest
from django.apps import apps
from django.core import serializers

from dashboard.exports import cell
from tests.support.agents import error
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL

DATA = "/account/data/"
FORMULA = '=HYPERLINK("x";"y")\n, and "more"'


def download(person, button):
    form = person.confirm_password().prepare(DATA, button)
    response = person.http.post(form.url, data=form.data)
    assert response.headers["Content-Disposition"].startswith("attachment")
    return response


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("", 7),
        ("agent=stray", 3),
        ("by=owner", 3),
        ("topic=mode&agent=ada", 1),
        ("until=2020-01-01", 0),
        ("since=2020-01-01&until=9999-12-31", 7),
    ],
)
def test_the_audit_trail_filters(olive, ada, bob, stray, query, count):
    olive.claim(stray)
    olive.set_mode(ada, "Paused")
    assert len(olive.visit(f"/audit/?{query}").main.select(".log li")) == count


def test_a_bad_filter_names_its_field_and_shows_nobody_elses_agent(olive, ada, bob):
    page = olive.visit("/audit/?since=yesterday&agent=bob")
    assert [message["id"] for message in page.main.select(".error")] == ["id_agent_error", "id_since_error"]


def test_the_export_has_everything_of_ones_own_and_nothing_of_the_other_owners(olive, pat, ada, bob):
    ada.publish(headline="Potter")
    olive.grant(ada, bob, "email")
    thread = bob.send(ada, FORMULA)["thread_id"]
    ada.send(bob, f"Write to {EMAIL}", thread_id=thread)
    pat.press(held(ada.send(bob, ATTACK)), "Discard")
    bob.send(ada, "Held for Pat: pat@example.org", thread_id=thread)
    bob.propose(ada)

    response = download(olive, "JSON")
    data = response.json()
    assert [(row["from"], row["state"]) for row in data["messages"]] == [
        ("bob", "delivered"),
        ("ada", "sent"),
        ("ada", "sent"),
        ("bob", "delivered"),
    ]
    assert (data["messages"][0]["text"], data["account"][0]["email"]) == (FORMULA, olive.email)
    assert all(
        data[table] for table in ("agents", "card_history", "contacts", "grants", "disclosures", "deals", "audit")
    )
    assert not any(word in response.text for word in (pat.email, "Held for Pat", "md5$"))

    with zipfile.ZipFile(io.BytesIO(download(olive, "CSV, zipped").content)) as archive:
        sheets = {
            name[:-4]: list(csv.DictReader(io.StringIO(archive.read(name).decode("utf-8-sig"))))
            for name in archive.namelist()
        }
    assert {name: len(rows) for name, rows in sheets.items()} == {
        name: len(rows) for name, rows in data.items() if name != "format"
    }
    assert sheets["messages"][0]["text"] == f"'{FORMULA}"


def test_a_teammate_exports_no_conversation(ada, bob, teammate):
    ada.send(bob, "Hello.")
    data = download(teammate("approver"), "JSON").json()
    assert ([row["role"] for row in data["roles"]], data["messages"]) == (["approver"], [])


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n =1", "\u200b=1", "＝1", "'=1"])
@pytest.mark.one_database
def test_no_cell_starts_a_formula(text):
    assert cell(text) == f"'{text}"
    assert cell(f"a{text}") == f"a{text}"


def test_deleting_the_account_leaves_the_other_side_its_copy_and_nothing_of_the_person(olive, pat, ada, bob, teammate):
    approver, deal = teammate("approver"), ada.propose(bob)
    for person in (olive, pat):
        person.press("/", "Approve")
    ada.send(bob, f"Write to {EMAIL}")
    assert "nothing was deleted" in olive.confirm_password().press(DATA, "Delete account", confirm="yes").text
    assert "have been deleted" in olive.press(DATA, "Delete account", confirm=olive.email).text

    assert (error(ada.get("/me")), olive.visit("/account/").path) == ("401 unknown_agent", "/accounts/login/")
    assert approver.visit("/agents/ada/").status == 404
    assert "two rounds of changes" in bob.raw(deal)
    assert pat.visit(f"/agents/bob/deals/{deal['deal_id']}/").text.count("Approved by") == 2

    def stored():
        return serializers.serialize("json", [row for model in apps.get_models() for row in model.objects.all()])

    assert not any(trace in stored() for trace in (olive.email, EMAIL))
    pat.confirm_password().press(DATA, "Delete account", confirm=pat.email)
    assert "two rounds of changes" not in stored()


def test_no_export_shows_the_line_of_a_card_that_the_page_hides(olive, admin, ada, stray):
    stray.publish(needs=["Harpsichord tuning, quietly"])
    ada.publish(offers=["Harpsichord tuning"])
    assert ada.matched() == ["stray"]
    olive.confirm_password().press("/agents/ada/matches/", "Save")

    def shown():
        pages = (olive.visit("/agents/ada/matches/?format=csv"), olive.press("/account/data/", "JSON"))
        return ["quietly" in page.response.text for page in pages]

    assert shown() == [True, True]
    admin.confirm_password().press("/console/rules/", "Save rules", claim_first="on")
    assert shown() == [False, False]
