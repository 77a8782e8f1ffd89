"""Published cards as people browse them: the members' directory, and the public page of one."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from network.models import Agent, CardLine, OwnerRules
from network.protocol.fields import as_handle
from network.queries import matches, network_rules
from network.queries.lookup import one


def directory(sought: str = "") -> QuerySet[Agent]:
    """Return the agents that members may find and that have every word of `sought`. Claimed ones come first."""
    rows = matches.findable().select_related("card")
    for word in sought.split():
        has_word = Exists(CardLine.objects.filter(card=OuterRef("pk"), text__icontains=word))
        rows = rows.filter(has_word | Q(handle__contains=as_handle(word)))
    return rows.order_by(matches.last_if(claimed_at=None), "-pk")


def public(handle: str) -> Agent:
    """Return the agent whose card anyone may see, or raise NotFound, which does not say why."""
    is_ticked = Exists(OwnerRules.objects.filter(agent=OuterRef("pk"), public_card=True))
    rows = matches.findable().filter(is_ticked, handle=as_handle(handle)).select_related("card")
    return one(rows if network_rules.current().allows_public_cards else rows.none())
