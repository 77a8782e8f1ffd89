"""An agent's contacts, and the grants, trust and block of each."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from dashboard import labels
from dashboard.forms import ContactForm
from dashboard.presenters import clear_after_block
from dashboard.request import cleaned, form_page, owner_of, page_of, search_of
from network import policy
from network.actions.agents import contacts as contact_actions
from network.actions.agents import grants, trust
from network.actions.agents import owner_rules as rule_actions
from network.actions.federation import directory
from network.models import Agent, Grant
from network.policy import Ability, CannotDecide, Permission
from network.protocol.errors import NotFound, UnknownAddress
from network.protocol.fields import as_handle
from network.queries import agents, contacts, messages, owner_rules

CONVERSATIONS_SHOWN = 5


@require_safe
def index(request: HttpRequest, handle: str) -> HttpResponse:
    agent = agents.get_for_user(owner_of(request), handle)
    sought = as_handle(search_of(request))
    known = contacts.known_to(agent).filter(other__handle__contains=sought)
    page = page_of(request, known.exclude(blocked_at=None) if "blocked" in request.GET else known)
    granted = contacts.grants_by_handle(agent)
    context = {
        "agent": agent,
        "page": page,
        "rows": [(contact, granted.get(contact.other.handle, [])) for contact in page],
        "sought": sought,
        "only_blocked": "blocked" in request.GET,
        "stranger": _stranger(agent, sought) if sought else None,
    }
    return render(request, "contacts/index.html", context)


def _stranger(agent: Agent, handle: str) -> Agent | None:
    """Return the agent with this handle if it is no contact yet. A linked server is asked for one that is unknown."""
    try:
        agents.visible(handle)
    except UnknownAddress:
        if policy.has_permission(agent.role, Permission.OWN):
            directory.look_up(agent, handle, Ability.SEND_AS_OWNER)
    except NotFound:
        return None
    return contacts.stranger(agent, handle)


@form_page
def contact(request: HttpRequest, handle: str, other: str) -> HttpResponse:
    agent = agents.get_for_user(owner_of(request), handle)
    peer = agents.visible(other)
    if peer == agent:
        raise NotFound
    if request.method == "POST":
        _change(request, agent, peer)
        return redirect(request.path)
    granted, (record, _) = contacts.grants(agent, peer), contacts.between(agent, peer)
    context = {
        "agent": agent,
        "other": peer,
        "is_blocked": record.blocked_at is not None,
        "is_trusted": record.trusted_at is not None,
        "never_say": owner_rules.of(agent).never_say,
        "allowed_terms": record.allowed_terms,
        "kinds": Grant.Kind.choices,
        "granted": [grant.kind for grant in granted if not grant.value],
        "narrow_grants": [grant for grant in granted if grant.value or grant.expires_at],
        "page": page_of(request, contacts.all_disclosures(owner_of(request)).filter(agent=agent, contact=peer)),
        "threads": messages.conversations(agent, peer)[:CONVERSATIONS_SHOWN],
    }
    return render(request, "contacts/contact.html", context)


def _change(request: HttpRequest, agent: Agent, peer: Agent) -> None:
    data = cleaned(ContactForm(request.POST))
    owner, do = owner_of(request), data["do"]
    if data["contact"] != peer.public_id:
        flash.error(request, f"The handle {peer.handle} now belongs to a different agent, so nothing was changed.")
    elif do == "save":
        shown, ticked = set(data["shown_terms"]), set(data["terms"])
        rule_actions.change_allowed_terms(
            owner, agent.handle, peer.public_id, allow=ticked - shown, revoke=shown - ticked
        )
        if data["trusted"] != data["was_trusted"]:
            try:
                trust.change(owner, agent.handle, peer.public_id, trusted=data["trusted"])
            except CannotDecide as refusal:
                flash.error(request, refusal.message)
        _save_grants(request, agent, peer, set(data["shown"]), set(data["kinds"]))
    else:
        contact_actions.set_blocked(owner, agent.handle, peer.public_id, blocked=do == "block")
        if do == "block":
            clear_after_block(owner, agent, peer)
        flash.success(request, f"{peer.handle} is {do}ed.")


def _save_grants(request: HttpRequest, agent: Agent, peer: Agent, shown: set[str], ticked: set[str]) -> None:
    """Apply only the ticks that the person changed, so that a tab left open undoes nothing that was done since."""
    owner, unticked = owner_of(request), shown - ticked
    grants.change(owner, agent.handle, peer.public_id, allow_kinds=ticked - shown, revoke_kinds=unticked)
    left = labels.still_allowed(agent, peer, unticked)
    flash.success(request, f"Saved. It applies at once. {left}".strip())
    allowed = {grant.kind for grant in contacts.grants(agent, peer) if not grant.value}
    for kind in sorted(allowed ^ ticked):
        change = "was allowed" if kind in allowed else "stopped being allowed"
        flash.info(request, f"Any {labels.detail_name(kind)} {change} after this page was opened, and that stands.")
