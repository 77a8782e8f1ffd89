import time
from email.utils import formatdate

import pytest

from network.sources import SourceError, runs
from tests.sources.providers import HOUR, NOW, Answer, Feed, iso

pytestmark = pytest.mark.one_database


@pytest.fixture
def feed(start):
    return start(Feed)


def rss(*items):
    return f"<rss><channel>{''.join(f'<item>{item}</item>' for item in items)}</channel></rss>".encode()


def job(title):
    return f"<title>{title}</title><link>https://jobs.example/{len(title)}</link>"


def test_atom_with_a_tombstone(feed):
    feed.always(
        f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0">
        <at:deleted-entry when="{iso(NOW)}" ref="job-1&amp;2"/>
        <entry><id>job-1&amp;2</id><title>Filled</title><link href="/1"/></entry>
        <entry><id>job-3</id><title>Uses &lt;canvas&gt;</title><link href="/3"/><updated>{iso(NOW - HOUR)}</updated>
        <summary>Short</summary>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>One</p><p>Two &amp; more</p></div></content>
        </entry></feed>""".encode()
    )
    (item,) = feed.read()
    assert (item.key, item.title, item.text) == ("job-3", "Uses <canvas>", "One\n\nTwo & more")
    assert (item.url, item.posted_at.timestamp()) == (f"http://127.0.0.1:{feed.server_port}/3", NOW - HOUR)
    assert feed.dropped == ["job-1&2"]


def test_rss_1(feed):
    feed.always(
        f"""<rdf:RDF xmlns="http://purl.org/rss/1.0/" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><channel/><item rdf:about="urn:job:1">{job("Editor")}
        <dc:date>{iso(NOW - HOUR)}</dc:date></item></rdf:RDF>""".encode()
    )
    assert [(item.key, item.posted_at.timestamp()) for item in feed.read()] == [("urn:job:1", NOW - HOUR)]


def test_an_entry_needs_a_link_but_no_date(feed):
    feed.always(rss("<guid>7</guid><title>A</title>", "<guid>http://jobs.example/8</guid><title>B</title>"))
    (item,) = feed.read()
    assert item.url == "http://jobs.example/8"
    assert NOW <= item.posted_at.timestamp() <= time.time()


def test_last_modified_is_sent_back(feed):
    date = formatdate(NOW, usegmt=True)
    feed.headers = {"Last-Modified": date, "ETag": ""}
    feed.add("Once")
    feed.instead = lambda asked: asked.headers.get("If-Modified-Since") == date and Answer(status=304)
    assert [feed.texts() for _ in range(3)] == [["Once"], [], []]


@pytest.mark.parametrize("flaw", ["R & D", "a&nbsp;b", "&#xD83D;", "&#99999999999;", "\x0b\0", "<b>open"], ids=ascii)
def test_a_flaw_in_one_entry_loses_no_other(feed, flaw):
    feed.always(rss(job(f"Flawed {flaw}"), job("Sound")))
    assert feed.read()[-1].title == "Sound"


@pytest.mark.parametrize("body", [rss(job("One"), job("Second"))[:-30], b"<rss><channel><<</rss>"], ids=len)
def test_broken_xml_is_an_error(feed, body):
    feed.always(body)
    with pytest.raises(SourceError, match="broken XML"):
        feed.read()


@pytest.mark.parametrize(
    ("title", "encoding", "stated"),
    [("Café", "utf-8", "iso-8859-1"), ("Café", "utf-8", "unheard-of"), ("Работа", "koi8-r", "koi8-r")],
)
def test_the_headers_charset_counts_unless_it_is_wrong(feed, title, encoding, stated):
    feed.always(rss(job(title)).decode().encode(encoding), headers={"Content-Type": f"text/xml; charset={stated}"})
    assert feed.read()[0].title == title


def test_entities_are_never_resolved(feed, start, tmp_path):
    elsewhere = start(Feed)
    (path := tmp_path / "note.txt").write_text("private")
    entities = f'<!ENTITY a SYSTEM "{path.as_uri()}"><!ENTITY b SYSTEM "{elsewhere.url}">\n<!ENTITY c "private">'
    feed.always(f'<!DOCTYPE rss SYSTEM "{elsewhere.url}" [{entities}]>'.encode() + rss(job("Job &a;&b;&c;")))
    assert "private" not in feed.read()[0].title
    assert elsewhere.asked == []


def test_a_reply_that_names_a_file_is_not_opened(feed, tmp_path):
    (path := tmp_path / "feed.xml").write_bytes(rss(job("Private")))
    feed.always(str(path).encode())
    with pytest.raises(SourceError, match="not an RSS or Atom feed"):
        feed.read()


@pytest.mark.parametrize("order", [1, -1], ids=["newest first", "oldest first"])
def test_only_the_newest_items_of_a_long_feed_are_read(feed, monkeypatch, order):
    monkeypatch.setattr(runs, "MAX_ITEMS", 5)
    body = "<description><![CDATA[<item> is a tag]]></description>"
    items = [
        f"<link>https://jobs.example/{age}</link><title>{age}</title><pubDate>{formatdate(NOW - age)}</pubDate>{body}"
        for age in range(1, 20_000)
    ]
    feed.always(rss(*items[::order]))
    assert sorted(item.title for item in feed.read()) == ["1", "2", "3", "4", "5"]


def test_a_feed_that_is_slow_to_parse_is_given_up(feed, monkeypatch):
    monkeypatch.setattr(runs, "PARSING_SECONDS", 0.3)
    feed.always(rss(job("One") + "<a/>" * 1_500_000))
    with pytest.raises(SourceError, match="seconds to parse"):
        feed.read()
