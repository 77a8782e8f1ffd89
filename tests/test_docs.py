"""Every relative link in the docs leads to a file, and every anchor to a heading."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tests.support.processes import ROOT

pytestmark = pytest.mark.one_database
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def rendered(page):
    return BeautifulSoup(MarkdownIt().enable("table").render(page.read_text("utf-8")), "html.parser")


def anchors(page):
    """Return the anchors that GitHub gives to the page's headings. It numbers those that repeat."""
    headings = rendered(page).select("h1, h2, h3, h4, h5, h6")
    slugs = [re.sub(r"[^\w -]", "", heading.get_text().lower()).replace(" ", "-") for heading in headings]
    return {f"{slug}-{repeats}" if (repeats := slugs[:n].count(slug)) else slug for n, slug in enumerate(slugs)}


def is_broken(page, link):
    url = urlsplit(link)
    if url.scheme:
        return False
    target = page.parent / unquote(url.path) if url.path else page
    has_headings = target.suffix == ".md"
    return not target.exists() or bool(url.fragment and has_headings and unquote(url.fragment) not in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_and_anchor_resolves(page):
    links = [tag.get("href") or tag["src"] for tag in rendered(page).select("a[href], img[src]")]
    assert [link for link in links if is_broken(page, link)] == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    (page := tmp_path / "page.md").write_text("# The `serve` command\n\n## Limits\n\n## Limits\n\n```\n# Code\n```\n")
    good, bad = ["#the-serve-command", "page.md#limits-1"], ["other.md", "#code", "page.md#limits-2"]
    assert [link for link in good + bad if is_broken(page, link)] == bad
