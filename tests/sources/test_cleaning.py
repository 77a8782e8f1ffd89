"""Typed addresses, links and markup. Nothing here makes a request."""

import pytest

from network.sources import KINDS, SourceError, posts, urls

pytestmark = pytest.mark.one_database


@pytest.mark.parametrize(
    ("kind", "typed", "stored"),
    [
        ("hn", " ", "https://hn.algolia.com"),
        ("hn", "News.YCombinator.com/ask", "https://hn.algolia.com"),
        ("hn", "hn.algolia.com/?dateRange=all&q=need a dev", "https://hn.algolia.com?query=need+a+dev"),
        ("hn", "HTTP://localhost:81/hn/api/v1/search_by_date/", "http://localhost:81/hn"),
        ("github", "", "https://api.github.com"),
        ("github", "github.com/search?q=label%3Abounty+sort%3Acreated", "https://api.github.com?q=label:bounty"),
        ("github", "https://github.com/acme/shop/issues/", "https://api.github.com?q=repo:acme/shop+is:open"),
        ("github", "git.example:8443/api/v3/search/issues?q=x", "https://git.example:8443/api/v3?q=x"),
        ("mastodon", " Social.Example/tags/FediHire/\n", "https://social.example/tags/fedihire"),
        ("mastodon", "https://social.example/api/v1/timelines/tag/x?limit=4", "https://social.example/tags/x"),
        ("mastodon", "social.example/deck/tags/#Büro", "https://social.example/tags/b%C3%BCro"),
        ("rss", "<HTTPS://Jobs.Example:443/Feed/?a=b c#top>", "https://jobs.example/Feed/?a=b%20c"),
        ("rss", "feed://bücher.example/rss", "https://xn--bcher-kva.example/rss"),
    ],
)
def test_a_typed_address_is_normalised(kind, typed, stored):
    assert KINDS[kind].clean(typed) == stored
    assert KINDS[kind].clean(stored) == stored


@pytest.mark.parametrize(
    ("kind", "typed", "cause"),
    [
        ("rss", "", "is needed"),
        ("rss", "ftp://jobs.example/rss", "should start with"),
        ("rss", "https://sam@jobs.example/rss", "user name"),
        ("rss", "jobs.example:99999", "host or port"),
        ("rss", "https://a.example/rss https://b.example/rss", "one address"),
        ("hn", "need a developer", "no spaces"),
        ("github", "api.github.com?q=is:pr", "pull requests"),
        ("github", "github.com/acme", "repository's address"),
        ("mastodon", "#hiring", "with its server"),
        ("mastodon", "social.example/@sam", "tag's address"),
    ],
)
def test_a_refusal_names_its_cause(kind, typed, cause):
    with pytest.raises(SourceError, match=cause):
        KINDS[kind].clean(typed)


def test_presets_are_stored_as_they_are():
    assert all(kind.clean(url) == url for kind in KINDS.values() for _, url in kind.presets)


@pytest.mark.parametrize(
    ("given", "link"),
    [
        (" http://Jobs.Example:80/é x?a=%20#b ", "http://jobs.example/%C3%A9%20x?a=%20#b"),
        ("https://bücher.example/<b>", "https://xn--bcher-kva.example/%3Cb%3E"),
        ("javascript:void(0)", ""),
        ("https://bank.example@jobs.example/", ""),
        ("https://bank.example\\.jobs.example/", ""),
        pytest.param("https://jobs.example/#" + "é" * 400, "", id="long"),
        (None, ""),
    ],
)
def test_a_link_is_plain_or_nothing(given, link):
    assert urls.link(given) == link


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("One<p>Two\nlines<br>\nThree", "One\n\nTwo lines\nThree"),
        ("<p>Needs:</p><ul>\n<li>Go</li>\n\n<li><p>SQL</p></li></ul>Apply", "Needs:\n\n- Go\n- SQL\n\nApply"),
        ("&lt;b&gt; &amp;lt; 1 < 2&nbsp;&#x27;", "<b> &lt; 1 < 2 '"),
        ("A<script>x<p>y</script><style>p{}</style><!-- c -->B", "AB"),
        ('<a href="x" title="a>b">#<span>hiring</span></a>', "#hiring"),
        ("No tags\r\nat all\r\n\r\n\r\nhere", "No tags\nat all\n\nhere"),
        ("Code:<pre><code>a\nb</code></pre>", "Code:\n\na\nb"),
        ("a\0\ud800&#1;b", "ab"),
        ("\x1b[32mCafe\u0301\x1b[0m", "Café"),
    ],
    ids=ascii,
)
def test_html_becomes_text(markup, text):
    assert posts.from_html(markup) == text


@pytest.mark.parametrize("given", [1e9, "1000000000", 10**12, "2001-09-09T03:46:40+02:00", "2001-09-09 01:46:40"])
def test_a_time_is_read_in_any_usual_form(given):
    assert posts.seconds(given) == 10**9


def test_long_fields_are_cut():
    one, two = (posts.item("k" * 300 + end, "https://jobs.example/", "t\n" * 400, "x" * 9000, None) for end in "12")
    assert (len(one.key), len(one.title), len(one.text)) == (64, 299, 8000)
    assert one.key != two.key
