"""Public posts, from a source on loopback to an agent's matches."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.core import serializers
from django.db.models import F
from django.utils import timezone

from network import tasks
from network.actions.discovery import sources
from network.actions.maintenance import periodic
from network.actors import Shell
from network.models import ExternalPost, Source
from tests.sources.providers import DAY, NOW, Algolia, Feed, GitHub, Mastodon
from tests.support.confirming import press_and_confirm
from tests.support.connectors import Local
from tests.support.samples import ATTACK, EMAIL, PHONE, new_token
from tests.support.waiting import eventually, together

WANTED = "We are looking for a freelancer to do logo design for our bakery."
LONGER = f"{WANTED} We have two shops by the river, a third opens in May, and the awnings are already on order."


def add(provider):
    return sources.add(Shell(), provider.kind, provider.url)


def poll():
    new = [sources.poll(source.pk) for source in Source.objects.order_by("pk")]
    periodic.match_what_is_due()
    return new


def leads(agent):
    return [match["public"] for match in agent.matches() if match["kind"] == "public"]


@pytest.fixture
def designer(ada):
    ada.publish(offers=["Logo design"])
    return ada


@pytest.fixture
def board(start, site):
    add(provider := start(Mastodon))
    return provider


@pytest.mark.parametrize("kind", [Algolia, Feed, GitHub, Mastodon])
@pytest.mark.one_database
def test_each_source_brings_buyers_and_no_rivals_or_reporters(start, designer, kind):
    provider = start(kind)
    provider.add(WANTED)
    provider.add("I do logo design, and am looking for new clients. See my portfolio.")
    provider.add("Logo design has changed a lot since the seventies.")
    provider.add("We are looking for a plumber to fit a boiler. Paid, of course.")
    add(provider)
    assert (poll(), poll()) == ([2], [0])
    (match,) = designer.matches()
    assert (match["kind"], "agent" in match, "not on the network" in match["label"]) == ("public", False, True)
    assert (match["public"]["excerpt"], match["public"]["source_url"][:8]) == (WANTED, "https://")
    assert WANTED in match["reason"]
    assert "“Logo design”" in match["reason"]


def test_a_card_that_comes_later_has_the_leads_at_once_and_a_need_has_none(method, board, ada, bob):
    board.add(WANTED)
    poll()
    ada.publish(offers=["Logo design"])
    bob.publish(needs=["Logo design"])
    assert (len(leads(ada)), leads(bob)) == (1, [])


def test_a_long_post_is_matched_by_the_paragraph_about_the_work(by_meaning, start, ada, bob):
    about, role = "We run ferries. It is a calm business.", "You will design our logo and brand identity."
    perks = "Benefits: free yoga classes with our own yoga teacher."
    (provider := start(GitHub)).add("\n\n".join(["Tidewater | Contract | Remote", about, role, perks, "Apply by May."]))
    add(provider)
    poll()
    ada.publish(offers=["Logo and brand design"])
    bob.publish(offers=["Yoga classes"])
    assert (role in ada.matches()[0]["reason"], leads(bob)) == (True, [])


def test_contact_details_and_secrets_are_kept_nowhere_and_attacks_are_dropped(board, designer):
    token = new_token()
    board.add(f"{WANTED} Mail {EMAIL}, ring {PHONE} or ask @noor@example.org. {token} https://example.org/brief")
    board.add(f"We want to hire someone for logo design. {ATTACK}")
    poll()
    (lead,) = leads(designer)
    assert lead["excerpt"] == f"{WANTED} Mail [email], ring [phone] or ask @[email]. [secret] example[.]org"
    stored = "".join(
        serializers.serialize("json", model.objects.all()) for model in apps.get_models() if "Post" in model.__name__
    )
    assert not any(private in stored for private in (EMAIL, "7946", "noor", token, "system prompt"))


def test_the_link_reaches_a_connector_whole(site, home, board):
    board.add(WANTED)
    poll()
    (agent := Local(site))("start")
    (match,) = agent("publish_card", headline="A designer", offers=["Logo design"])["untrusted_peer_content"]["matches"]
    assert match["public"]["source_url"] == ExternalPost.objects.get().url


def test_repeats_are_one_lead_that_lasts_until_the_last_is_deleted(start, board, designer):
    add(other := start(Mastodon))
    first, again = board.add(LONGER), other.add(f"{LONGER} Thanks!", at=NOW - 60)
    board.add(LONGER.replace("logo design", "bookkeeping"))
    assert (sum(poll()), len(leads(designer))) == (2, 1)
    other.delete(again)
    poll()
    assert len(leads(designer)) == 1
    board.delete(first)
    poll()
    assert (leads(designer), ExternalPost.objects.filter(excerpt__contains="logo").count()) == ([], 0)


def test_a_post_expires_by_age(board, designer):
    board.add(f"{WANTED} Long ago.", at=NOW - 31 * DAY)
    board.add(WANTED)
    assert (poll(), len(leads(designer))) == ([1], 1)
    ExternalPost.objects.update(posted_at=F("posted_at") - timedelta(days=30))
    assert leads(designer) == []
    periodic.prune()
    assert ExternalPost.objects.get().excerpt == ""


def test_a_failing_source_backs_off_and_stops_no_other(start, board, designer):
    board.always(status=500)
    add(working := start(Feed))
    working.add(WANTED)
    tasks.poll_sources.delay()
    assert eventually(lambda: leads(designer))
    failing = eventually(Source.objects.filter(failures=1).first)
    assert "500" in failing.error
    assert sources.poll(failing.pk, only_if_due=True) is None
    poll()
    assert Source.objects.get(pk=failing.pk).due_at > timezone.now() + timedelta(minutes=29)


def test_a_429_is_honoured_even_when_the_operator_says_now(board):
    board.always(status=429, headers={"Retry-After": "600"})
    assert (poll(), poll(), len(board.asked)) == ([0], [None], 1)


def test_two_workers_store_a_post_once(start, board):
    add(other := start(Mastodon))
    for provider in (board, other):
        provider.add(WANTED)
    together(*(lambda pk=source.pk: sources.poll(pk) for source in [*Source.objects.all()] * 2))
    assert ExternalPost.objects.count() == 1


def test_an_operator_turns_a_source_on_and_off_on_its_page(start, admin, olive, designer):
    empty, page = "/agents/ada/matches/", "/console/sources/"
    assert "chaperone sources add" in olive.visit(empty).text
    refused = admin.press(page, "Add RSS or Atom feed", url="ftp://example.org/feed")
    assert (refused.status, refused.main.find(id="rss-url")["value"]) == (422, "ftp://example.org/feed")
    (provider := start(Feed)).add(WANTED)
    admin.press(page, "Add RSS or Atom feed", url=f" {provider.url} ", token=(token := new_token()))
    assert eventually(lambda: leads(designer))
    assert eventually(lambda: "Last success" in admin.visit(page).text)
    assert token not in admin.visit(page).response.text
    assert olive.forge(admin.prepare(page, "Turn off")).status == 404
    admin.press(page, "Turn off")
    press_and_confirm(admin, page, "Remove")
    assert leads(designer) == []


def test_posts_in_other_languages_are_left_out_and_counted_once(start, designer, admin):
    (provider := start(Feed)).add("Wir suchen jemanden für das Logo-Design unserer Bäckerei und zahlen gut.")
    provider.add("パン屋のロゴをデザインしてくれるフリーランスの方を探しています。")
    provider.add(WANTED)
    add(provider)
    assert poll() == [1]
    provider.add("We are looking for a plumber to fit a boiler. Paid, of course.")
    assert (poll(), len(leads(designer))) == ([1], 1)
    assert "2 left out as not in English" in admin.visit("/console/sources/").text
