"""Making another agent's text inert, which means safe to put in front of a model."""

import re
from typing import NamedTuple

from .characters import clean_characters
from .links import defuse_links
from .markup import strip_markup
from .traced import Traced

CUT_NOTE = " [cut: too long]"

_MOST_ROUNDS = 5
_PLAIN_SITE = re.compile(r"(?<![^\s(])[a-z-]{1,15}+(?:\[\.\][a-z]{2,15}+)++")
_PUNCTUATION = re.compile(r"[^\w\s]")


class Stages(NamedTuple):
    """The forms that a text takes on its way to being inert. Any of them may show what another hides."""

    original: Traced
    cleaned: Traced
    unmarked: Traced
    inert: Traced

    def distinct(self) -> list[Traced]:
        """Return each form once, starting with the clearest: the one with no markup, but with its links still whole."""
        return list(dict.fromkeys((self.unmarked, self.inert, self.cleaned, self.original)))

    def minimal(self) -> list[Traced]:
        """Return `distinct`, without the inert form if that only has plain names of sites for free-standing links.

        Such a name is part of no key, number or encoding. Rules that read the words nearby still need the inert form.
        """
        inert = self.inert
        if inert.source is self.unmarked and all(_PLAIN_SITE.fullmatch(inert.text, *span) for span in inert.written):
            return list(dict.fromkeys((self.unmarked, self.cleaned, self.original)))
        return self.distinct()


def make_inert(text: str, limit: int = 4000) -> str:
    """Return at most `limit` code points, with no hidden characters, chat markup or links. It is idempotent."""
    return stages(text, limit).inert.text


def visible(text: str) -> str:
    """Return the text in NFKC without its invisible characters. Markup and links stay."""
    return clean_characters(Traced(text)).text


def stages(text: str, limit: int | None = None) -> Stages:
    """Make the text inert, and return its form after each step."""
    original = Traced(text)
    cleaned = clean_characters(original)
    unmarked = strip_markup(cleaned)
    inert = defuse_links(unmarked, as_typed=True)
    if inert is not original:
        inert = _repeat_until_stable(inert)
    if limit is not None and len(inert.text) > limit:
        inert = _cut(inert, limit)
    return Stages(original, cleaned, unmarked, inert)


def _repeat_until_stable(view: Traced) -> Traced:
    """Repeat the steps until none has anything left to do, since each can uncover work for another."""
    for _ in range(_MOST_ROUNDS):
        before, view = view, defuse_links(strip_markup(clean_characters(view)))
        if view is before:
            return view
    # Only text built for the purpose gets here. Rather than spend a round on each of its layers, take away the
    # punctuation that all markup and links are made of.
    return clean_characters(view).sub(_PUNCTUATION, " ")


def _cut(view: Traced, limit: int) -> Traced:
    """Return the view cut to `limit` code points, ending in CUT_NOTE and still inert."""
    keep, step = limit - len(CUT_NOTE), 1
    while keep > 0:
        # Half a word can be a link (acme.community, cut to acme.com), which grows when it is defused.
        cut = _repeat_until_stable(view.edit([(keep, len(view.text), CUT_NOTE)]))
        if len(cut.text) <= limit and cut.text.endswith(CUT_NOTE):
            return cut
        keep, step = keep - step, step * 4
    return view.edit([(0, len(view.text), CUT_NOTE.lstrip()[: max(limit, 0)])])
