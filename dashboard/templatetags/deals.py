"""What the templates of deals need beside their rows. Load it with `{% load deals %}`."""

from datetime import UTC, datetime
from decimal import Decimal

from django import template

from dashboard import deal_changes, labels
from network.models import Terms
from network.queries import deals

register = template.Library()

register.filter("day", labels.day)
register.filter("version_status", labels.version_status)
register.filter("mark_status", labels.mark_status)
register.filter("terms_before", deals.before)
register.filter("marks_left_behind", deals.marks_left_behind)
register.filter("changed_to", deal_changes.between)


@register.filter
def in_utc(moment: datetime) -> str:
    """Return a time with its zone. It is never put in the viewer's, since two owners must print the same record."""
    moment = moment.astimezone(UTC)
    return f"{moment.day} {moment:%B %Y, %H:%M} UTC"


@register.filter
def outside_milestones(terms: Terms) -> str:
    """Return the share of a total that no milestone covers, or nothing."""
    rest = Decimal(terms.amount) - sum(Decimal(part.amount) for part in terms.parts.values())
    return labels.amount(terms.whole._replace(amount=f"{rest:f}")) if rest and terms.per == Terms.Per.TOTAL else ""
