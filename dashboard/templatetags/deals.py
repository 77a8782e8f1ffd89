"""What the templates of deals need beside their rows. Load it with `{% load deals %}`."""

from datetime import UTC, datetime
from decimal import Decimal

from django import template
from django.conf import settings

from dashboard import deal_changes, labels
from network.models import Agent, Deal, Terms
from network.queries import deals, shared_profiles

register = template.Library()

register.filter("day", labels.day)
register.filter("version_status", labels.version_status)
register.filter("mark_status", labels.mark_status)
register.filter("terms_before", deals.before)
register.filter("marks_left_behind", deals.marks_left_behind)
register.filter("terms_hash", shared_profiles.hash_of)
register.filter("changed_to", deal_changes.between)


@register.filter
def named_in(agent: Agent, deal: Deal) -> str:
    """Return an agent's name in a record. Across a link both have their hosts, so that the two records are alike."""
    return f"{agent.handle}@{settings.PUBLIC_HOST}" if deal.is_linked and not agent.is_remote else agent.handle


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
