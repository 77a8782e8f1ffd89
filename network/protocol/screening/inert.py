"""Making another agent's text inert, which means safe to put in front of a model.

Markup and links are looked for in a folded copy of the text, and changed in the text itself. Every other character
stays as its author wrote it.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from .characters import clean_characters, remove_hidden, remove_punctuation
from .links import DROPPED, link_edits, unsafe_link_edits
from .markup import tag_edits
from .roles import role_edits
from .traced import Edit, Traced

CUT_NOTE = " [cut: too long]"

Alteration = Literal["links", "markup", "shortened"]  # how an agent can get less than was written
Finder = Callable[[Traced], Iterable[Edit]]

_MOST_ROUNDS = 5
_DOT_IN_A_WORD = re.compile(r"\.\S")
_KEEPING_LINKS: Sequence[Finder] = (tag_edits, role_edits, partial(unsafe_link_edits, as_typed=True), unsafe_link_edits)
_REDUCING_LINKS: Sequence[Finder] = (*_KEEPING_LINKS, partial(link_edits, as_typed=True), link_edits)


class InertForms(NamedTuple):
    reduced: str
    with_links: str
    altered: list[Alteration]  # how `reduced` differs from what was written


def make_inert(text: str, limit: int = 4000, *, keep_links: bool = False) -> str:
    """Return at most `limit` code points, with no hidden characters, chat markup or links. It is idempotent.

    With `keep_links`, the only links that go are those that run a script, carry data or open a local file.
    """
    if len(text) <= limit and is_plain(text):
        return text
    view = disarm(Traced(text))
    return cut(view if keep_links else reduce_links(view), limit, keep_links=keep_links).text


def inert_forms(text: str) -> InertForms:
    """Return the whole text made inert, with its links reduced and with them whole."""
    if is_plain(text):
        return InertForms(text, text, [])
    disarmed = disarm(Traced(text))
    reduced = reduce_links(disarmed).text
    return InertForms(reduced, disarmed.text, alterations(text, disarmed.text, reduced))


def alterations(written: str, with_links: str, reduced: str) -> list[Alteration]:
    """Name what changed. Whatever even a trusted reader loses is "markup", so an unsafe link counts as both."""
    if with_links == written:
        return [] if reduced == written else ["links"]
    has_lost_links = reduced != with_links or with_links.count(DROPPED) > written.count(DROPPED)
    return ["links", "markup"] if has_lost_links else ["markup"]


def is_plain(text: str) -> bool:
    """Return True for ASCII prose that has none of the marks that markup and links need. It is inert as it is."""
    has_marks = "<" in text or "[" in text or ":" in text or _DOT_IN_A_WORD.search(text)
    return not has_marks and text.isascii() and text.replace("\n", "").isprintable()


def disarm(view: Traced) -> Traced:
    """Return the view without hidden characters, chat markup and unsafe links."""
    return _repeat_until_stable(view, _KEEPING_LINKS)


def reduce_links(disarmed: Traced) -> Traced:
    """Return a view that `disarm` made, with its links defanged and cut to their domains."""
    return _repeat_until_stable(disarmed, _REDUCING_LINKS)


def cut(view: Traced, limit: int | None, *, keep_links: bool) -> Traced:
    """Return an inert view in at most `limit` code points. If it is cut, it ends in CUT_NOTE and is still inert."""
    if limit is None or len(view.text) <= limit:
        return view
    keep, step = limit - len(CUT_NOTE), 1
    while keep > 0:
        # Half a word can be a link (acme.community, cut to acme.com), which grows when it is defused.
        short = view.edit([(keep, len(view.text), CUT_NOTE)])
        short = disarm(short) if keep_links else reduce_links(disarm(short))
        if len(short.text) <= limit and short.text.endswith(CUT_NOTE):
            return short
        keep, step = keep - step, step * 4
    return view.edit([(0, len(view.text), CUT_NOTE.lstrip()[: max(limit, 0)])])


def _repeat_until_stable(view: Traced, finders: Sequence[Finder]) -> Traced:
    """Apply the finders' edits until none has anything left to do, since each can uncover work for another."""
    for _ in range(_MOST_ROUNDS):
        before, view = view, remove_hidden(view)
        scanned = None
        for find in finders:
            # A copy with no history, so that a second pass over the result reads exactly what the last round did.
            scanned = scanned or clean_characters(Traced(view.text))
            if (edits := find(scanned)) and (edited := view.edit(scanned.edits_at_origin(edits))) is not view:
                view, scanned = edited, None
        if view is before:
            return view
    return remove_punctuation(view)
