import logging
import re

import pytest
from django.apps import apps
from django.core import serializers

from chaperone.server.logs import TextFormatter
from network.models import AuditEntry, Consent, Membership
from network.protocol import signing
from tests.support.agents import ok
from tests.support.waiting import together


def test_opening_the_link_shows_the_agent_and_changes_nothing(visitor, olive, stray):
    stray.publish(headline="Thatcher")
    entries = AuditEntry.objects.count()
    for person in (visitor, olive):
        assert person.http.head(stray.claim_url).status_code == 200
        text = person.visit(stray.claim_url).text
        assert "stray" in text
        assert "Thatcher" in text
        assert signing.fingerprint(stray.pubkey) in text.replace(" ", "")
    assert (Membership.objects.count(), AuditEntry.objects.count()) == (0, entries)


def test_signing_up_returns_to_the_claim_page(visitor, stray):
    sign_up = next(link for link in visitor.visit(stray.claim_url).links() if "signup" in link)
    page = visitor.press(sign_up, "Create account", email=visitor.email, password1=visitor.password)
    assert stray.claim_url.endswith(page.path)
    visitor.claim(stray)
    assert "owner verified" in ok(stray.get("/me"))["badges"]
    assert Consent.objects.get(user__email=visitor.email).terms_version in visitor.visit("/terms/").text


def test_a_signed_out_post_claims_nothing(visitor, olive, stray):
    assert visitor.forge(olive.prepare(stray.claim_url, "Claim agent")).path == "/accounts/login/"
    assert not Membership.objects.exists()


def test_of_two_who_race_one_wins_and_the_other_is_told(olive, pat, stray):
    forms = {person: person.prepare(stray.claim_url, "Claim agent") for person in (olive, pat)}
    pages = together(lambda: olive.submit(forms[olive]), lambda: pat.submit(forms[pat]))
    winner, loser = sorted(pages, key=lambda page: page.path)
    assert (winner.path, Membership.objects.count()) == ("/agents/stray/", 1)
    assert "already has an owner" in loser.text
    assert "surprise" in loser.text


def test_one_owner_can_have_many_agents(olive, ada, stray):
    olive.claim(stray)
    assert {"/agents/ada/", "/agents/stray/"} <= set(olive.visit("/agents/").links())


@pytest.mark.parametrize("damage", [lambda url: url[:-1], lambda url: url[:-9] + url[-9:].swapcase() + "A"])
def test_a_damaged_link_leads_nowhere(olive, stray, damage):
    assert olive.visit(damage(stray.claim_url)).status == 404


def test_one_agents_proof_opens_no_other(olive, stray, new_agent):
    other = new_agent().join()
    assert olive.visit(other.claim_url[:-24] + stray.claim_url[-24:]).status == 404


def test_the_link_dies_with_its_agent(olive, stray, new_agent):
    form = olive.prepare(stray.claim_url, "Claim agent")
    stray.leave()
    new_agent("stray").join()
    assert olive.submit(form).status == 410


def test_the_code_is_in_no_table_and_no_log(olive, stray):
    code = re.fullmatch(r"http://127\.0\.0\.1:\d+/claim/([A-Za-z0-9_-]{22,})", stray.claim_url)[1]
    olive.claim(stray)
    rows = [row for model in apps.get_models() for row in model.objects.all()]
    assert code not in serializers.serialize("json", rows)

    record = logging.makeLogRecord({"msg": "Failed: %s?next=%%2Fclaim%%2F%s", "args": (stray.claim_url, code)})
    assert TextFormatter().format(record).endswith("/claim/***?next=%2Fclaim%2F***")
