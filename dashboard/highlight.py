"""Other people's text as HTML: escaped, with what matters marked and what hides made visible."""

import re
from collections.abc import Iterable

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from network.models import HoldReason
from network.policy.owner_rules import RuleCheck, is_hit
from network.protocol.extract import commitment_spans, deal_spans
from network.protocol.screening import find_details

# Controls, zero-width spaces, direction overrides and tag characters. Joiners stay: scripts and emoji need them.
_HIDDEN = re.compile("([\x01-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]+)")


def reveal_hidden(text: str) -> SafeString:
    """Return `text` as HTML, with a visible placeholder for each run of hidden characters."""
    pieces = _HIDDEN.split(text)
    return _joined(_placeholder(piece) if at % 2 else escape(piece) for at, piece in enumerate(pieces))


def without_hidden(text: str) -> str:
    """Remove hidden characters. A textarea cannot show them, and a direction override could disguise a price."""
    return _HIDDEN.sub("", text)


def mark_reasons(text: str, reasons: list[str], check: RuleCheck) -> SafeString:
    """Return `text` as HTML, with its personal details and the words behind each of the reasons marked."""
    spans = [(detail.start, detail.end) for detail in find_details(text)]
    if HoldReason.DEAL in reasons:
        spans += deal_spans(text)
    if HoldReason.COMMITMENT in reasons:
        spans += commitment_spans(text)
    if is_hit(reasons):
        spans += check.hit_spans(text)
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += [escape(text[done:start]), format_html("<mark>{}</mark>", text[start:end])]
            done = end
    return _joined([*pieces, escape(text[done:])])


def _placeholder(run: str) -> SafeString:
    plural = "s" if len(run) > 1 else ""
    return format_html('<span class="hidden-text">{} hidden character{}</span>', len(run), plural)


def _joined(pieces: Iterable[SafeString]) -> SafeString:
    return format_html_join("", "{}", ((piece,) for piece in pieces))
