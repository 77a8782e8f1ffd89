import secrets
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from network.sources import KINDS, SourceError
from tests.sources.providers import DAY, HOUR, NOW, GitHub, iso

pytestmark = pytest.mark.one_database


@pytest.fixture
def github(start):
    return start(GitHub)


def test_issues_are_read_and_pull_requests_are_not(github):
    github.add(None)
    github.add("<!-- Describe it -->\r\nFix `List<T>`.![shot](https://img.example/1)\r\n\r\n\r\nPays $50")
    github.add("A patch", pull_request={"url": "https://github.example/acme/shop/pull/3"})
    assert [(item.key, item.title, item.text) for item in github.read()] == [
        ("acme/shop#1", "Help wanted", ""),
        ("acme/shop#2", "Help wanted", "Fix `List<T>`.\n\nPays $50"),
    ]


def test_more_than_a_thousand_results_are_read_over_two_runs(github):
    github.fill(1150)
    first = github.texts()
    assert len(github.asked) == 10
    assert len({*first, *github.texts()}) == 1150


def test_issues_changed_in_one_second_are_paged_by_link(github):
    for number in range(250):
        github.add(f"Post {number}")
    assert len(github.read()) == 250
    assert github.asked[-1].query["page"] == "3"


def test_an_issue_closed_between_pages_hides_no_other(github):
    first, *_ = github.fill(150)
    github.instead = lambda asked: first.update(state="closed") if github.items else None
    assert len(github.read()) == 150


def test_an_issue_labelled_later_is_found(github):
    github.add("Labelled at once", NOW - DAY)
    github.read()
    github.add("Labelled later", NOW - 3 * DAY, updated_at=iso(NOW - HOUR))
    assert github.texts() == ["Labelled later"]


def test_incomplete_results_are_asked_for_again_over_less_time(github):
    for days in range(1, 29):
        github.add(f"{days} days old", NOW - days * DAY)
    github.longest_span = 20 * DAY
    assert len(github.read()) == 14
    assert len(github.read()) == 28


def test_403_with_a_spent_quota_is_a_rate_limit(github):
    github.always(status=403, headers={"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": NOW + HOUR})
    with pytest.raises(SourceError, match="rate limit") as caught:
        github.read()
    assert caught.value.retry_after > 0


def test_a_token_reads_no_private_issue_and_follows_no_link_elsewhere(github, start):
    elsewhere, github.token = start(GitHub), secrets.token_hex()
    github.always({"items": [github.add("One")]}, headers={"Link": f'<{elsewhere.origin}/x?page=2>; rel="next"'})
    github.read()
    assert "is:public" in github.asked[0].query["q"].split()
    assert {asked.headers["Authorization"] for asked in github.asked} == {f"Bearer {github.token}"}
    assert (github.asked[-1].query, elsewhere.asked) == ({"page": "2"}, [])


def test_a_closed_issue_is_gone(github):
    issue = github.add("Done soon")
    items = github.read()
    issue["state"] = "closed"
    assert github.gone(items) == ["acme/shop#1"]


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("label:bounty OR label:paid", "(label:bounty OR label:paid)"),
        ('is:open AND (label:"a (b)" OR label:paid)', '(is:open AND (label:"a (b)" OR label:paid))'),
        ("(label:a OR label:b) AND (created:>2025-01-01 AND updated:>2025-01-01) sort:x", "((label:a OR label:b))"),
    ],
)
def test_brackets_and_operators_are_an_advanced_search_that_stays_public(github, query, sent):
    github.url, github.token = f"{github.origin}?{urlencode({'q': query})}", secrets.token_hex()
    github.read()
    assert github.asked[0].query["advanced_search"] == "true"
    assert github.asked[0].query["q"].startswith(f"{sent} is:public is:issue ")


def test_a_plain_search_is_sent_as_it_is(github):
    github.url = f"{github.origin}?" + urlencode({"q": 'repo:a/b repo:a/c "R AND D (paid)"'})
    github.read()
    assert "advanced_search" not in github.asked[0].query


def test_a_repository_covers_all_of_its_search():
    cleaned = KINDS["github"].clean("https://github.com/acme/shop/issues?q=label:a+OR+label:b")
    assert parse_qs(urlsplit(cleaned).query)["q"] == ["repo:acme/shop (label:a OR label:b)"]


@pytest.mark.parametrize("query", ["a) OR (b", "(a", 'a OR "b'])
def test_a_search_cannot_break_out_of_its_brackets(query):
    with pytest.raises(SourceError, match="without its partner"):
        KINDS["github"].clean(f"https://api.github.com?{urlencode({'q': query})}")
