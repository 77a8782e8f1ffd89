import time

import pytest

from tests.sources.providers import DAY, OLDEST, Algolia

pytestmark = pytest.mark.one_database


@pytest.fixture
def hn(start):
    return start(Algolia)


def test_ask_hn_and_the_top_level_of_the_monthly_threads_are_read(hn):
    hiring = hn.add("Rules", OLDEST - DAY, title="Ask HN: Who is hiring? (May 2031)")
    freelance = hn.add("Rules", title="Ask HN: Freelancer? Seeking freelancer? (June 2031)")
    question = hn.add("Curious", title="Ask HN: Who is hiring juniors these days?")
    job = hn.add("Acme | Remote<p>We use C&#x2B;&#x2B;", story=hiring)
    hn.add("Is it still open?", story=hiring, parent=job)
    hn.add("SEEKING FREELANCER", story=freelance)
    hn.add("Nobody", story=question)
    hn.add("Rules", title="Ask HN: Who wants to be hired? (June 2031)")
    assert {item.text: (item.url, item.in_hiring_thread) for item in hn.read()} == {
        "Acme | Remote\n\nWe use C++": ("https://news.ycombinator.com/item?id=4", True),
        "SEEKING FREELANCER": ("https://news.ycombinator.com/item?id=6", False),
        "Curious": ("https://news.ycombinator.com/item?id=3", False),
    }


def test_a_keyword_search_reads_stories_and_comments(hn):
    story = hn.add(None, title="A Django shop needs help")
    other = hn.add("Nothing", story=story)
    hn.add("Who knows Django?", story=story, parent=other)
    hn.add("Django, ten years", story=hn.add("Rules", title="Ask HN: Who wants to be hired? (June 2031)"))
    hn.url += "?query=django"
    assert [item.title or item.text for item in hn.read()] == ["A Django shop needs help", "Who knows Django?"]


def test_more_than_a_thousand_hits_are_read_in_slices_of_time(hn):
    hn.fill(1150)
    assert len(hn.read()) == 1150


def test_a_post_that_is_indexed_late_is_not_missed(hn):
    now = int(time.time())  # the providers' NOW is as old as the test run
    hn.add("Prompt", now)
    hn.read()
    hn.add("Late", now - 30)
    assert "Late" in hn.texts()


def test_a_hit_without_text_is_gone(hn):
    hn.delete(hn.add("Oops", story=hn.add("Rules", title="Ask HN: Who is hiring? (May 2031)")))
    assert (hn.read(), hn.dropped) == ([], ["2"])
