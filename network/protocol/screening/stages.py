"""The forms of a text that the checks read. Any of them may show what another hides."""

import re
from typing import NamedTuple

from .characters import clean_characters, remove_punctuation
from .inert import cut, disarm, is_plain, reduce_links
from .links import UNSAFE_SCHEMES, defuse_links
from .markup import strip_markup
from .traced import Traced

_MOST_ROUNDS = 5
_PLAIN_SITE = re.compile(r"(?<![^\s(])[a-z-]{1,15}+(?:\[\.\][a-z]{2,15}+)++")


class Stages(NamedTuple):
    """A text as it was written, as it is stripped down step by step, and as it is delivered."""

    original: Traced
    cleaned: Traced  # folded
    unmarked: Traced  # folded, with no markup or role labels, even in code
    stripped: Traced  # and with only the domain of each link or host
    inert: Traced
    inert_with_links: Traced
    folded_with_links: Traced
    delivered: tuple[Traced, ...] = ()  # the inert forms, folded or not, that differ from the first four

    def distinct(self) -> list[Traced]:
        """Return each form once, starting with the clearest: the one with no markup, but with its links still whole."""
        return list(dict.fromkeys((self.unmarked, self.stripped, self.cleaned, self.original, *self.delivered)))

    def minimal(self) -> list[Traced]:
        """Return `distinct`, without the stripped form if that only has plain names of sites for free-standing links.

        Such a name is part of no key, number or encoding. Rules that read the words nearby still need that form.
        """
        last = self.stripped
        if last.source is self.unmarked and all(_PLAIN_SITE.fullmatch(last.text, *span) for span in last.written):
            return list(dict.fromkeys((self.unmarked, self.cleaned, self.original, *self.delivered)))
        return self.distinct()

    def readings(self) -> list[Traced]:
        """Return the folded forms whose meaning counts: the barest, the owner's, and a trusted agent's."""
        return list(dict.fromkeys((self.stripped, self.cleaned, self.folded_with_links)))


def stages(text: str, limit: int | None = None) -> Stages:
    """Return every form of the text. `limit` caps the two inert ones."""
    original = Traced(text)
    cleaned, unmarked, bare = (original, original, original) if is_plain(text) else _strip(original)
    fits = limit is None or len(text) <= limit
    if bare is original and fits and text.isascii() and not (":" in text and original.mentions(UNSAFE_SCHEMES)):
        return Stages(original, original, original, original, original, original, original)

    disarmed = disarm(original)
    inert = cut(reduce_links(disarmed), limit, keep_links=False)
    with_links = cut(disarmed, limit, keep_links=True)
    is_whole = with_links is original
    folded_with_links = cleaned if is_whole else clean_characters(with_links)
    folded_inert = folded_with_links if inert is with_links else clean_characters(inert)
    by_text = {form.text: form for form in (original, cleaned, unmarked, bare)}
    known = len(by_text)
    for form in (folded_with_links, folded_inert, *(() if is_whole else (with_links, inert))):
        by_text.setdefault(form.text, form)
    delivered = tuple(by_text.values())[known:]
    return Stages(original, cleaned, unmarked, bare, inert, with_links, by_text[folded_with_links.text], delivered)


def stripped(text: str) -> str:
    """Return the text folded, with no markup and only the domains of its links. Details are stored in this form."""
    return _strip(Traced(text))[-1].text


def _strip(original: Traced) -> tuple[Traced, Traced, Traced]:
    """Return the cleaned, unmarked and stripped forms. The steps repeat, since each can uncover work for another."""
    cleaned = clean_characters(original)
    unmarked = strip_markup(cleaned)
    before, view = original, defuse_links(unmarked, as_typed=True)
    for _ in range(_MOST_ROUNDS):
        if view is before:
            break
        before, view = view, defuse_links(strip_markup(clean_characters(view)))
    return cleaned, unmarked, view if view is before else remove_punctuation(view)
