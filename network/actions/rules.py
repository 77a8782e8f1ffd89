"""What administrators decide for everyone: who may join, the terms, and the network-wide pause."""

import re
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from network import events, nudges, policy
from network.actions import expiry
from network.actors import Operator, OwnerActor
from network.models import Admission, Agent, LegalPage, RuleChange, Rules
from network.protocol.errors import InvalidInput
from network.protocol.fields import tidy
from network.queries import rules
from network.transactions import lock, write

ADMISSION_LIFETIME = timedelta(days=14)
MAX_DOMAINS, MAX_ADMISSIONS, MAX_PAGE_LENGTH = 50, 1000, 20_000
BATCH = 200

_DOMAIN = re.compile(r"(?=.{1,253}$)([a-z0-9-]{1,63}\.)+[a-z0-9-]{2,63}")


def set_membership(
    admin: OwnerActor, *, sign_up: str, domains: str, claim_first: bool, agents_per_owner: int, abandoned_days: int
) -> None:
    policy.require_administrator(admin)
    listed = list(dict.fromkeys(name.strip("@.") for name in re.split(r"[\s,;]+", domains.lower()) if name))
    if len(listed) > MAX_DOMAINS or not all(map(_DOMAIN.fullmatch, listed)):
        raise InvalidInput("domains", f"it should be up to {MAX_DOMAINS} domains, such as example.org")
    if sign_up == Rules.SignUp.DOMAIN and not listed:
        raise InvalidInput("domains", "it should name a domain")
    if sign_up == Rules.SignUp.DOMAIN and not (settings.EMAIL_ENABLED or settings.OIDC_NAME):
        raise InvalidInput("sign_up", "without EMAIL_URL or OIDC, anyone could claim an address at those domains")
    chosen = {"sign_up": sign_up, "domains": listed, "claim_first": claim_first}
    chosen |= {"agents_per_owner": agents_per_owner, "abandoned_days": abandoned_days}
    _change(admin, f"Set the membership rules: {sign_up}", **chosen, chosen_at=timezone.now())
    stamp_agents()


def set_paused(admin: Operator, *, paused: bool) -> None:
    """Once it has returned, every send has either committed or will see it, as with an owner's Pause."""
    policy.require_administrator(admin)
    _change(admin, "Paused the network" if paused else "Resumed the network", is_paused=paused)
    stamp_agents()
    nudges.run_task("check_texts")


def set_forum_open(admin: OwnerActor, *, is_open: bool) -> None:
    policy.require_administrator(admin)
    _change(admin, "Opened the forum to anyone" if is_open else "Closed the forum to outsiders", forum_is_open=is_open)


def finish_checklist(admin: OwnerActor) -> None:
    policy.require_administrator(admin)
    _change(admin, "Put the checklist away", checklist_is_done=True)


def stamp_agents() -> None:
    """Copies the rules onto each agent under its lock. Safe to repeat, which finishes a run that was cut off."""
    while _stamp_some():
        pass


def admit(admin: OwnerActor, email: str) -> Admission:
    policy.require_administrator(admin)
    with write():
        if rules.admissions().count() >= MAX_ADMISSIONS:
            raise InvalidInput("email", f"{MAX_ADMISSIONS} invitations are open already")
        fresh = {"expires_at": timezone.now() + ADMISSION_LIFETIME}
        return Admission.objects.update_or_create(email=email.strip().lower(), defaults=fresh)[0]


def withdraw_admission(admin: OwnerActor, admission_id: str) -> None:
    policy.require_administrator(admin)
    with write():
        Admission.objects.filter(public_id=admission_id).delete()


def spend_admission(email: str) -> None:
    with write():
        Admission.objects.filter(email=email).delete()


def publish_page(admin: OwnerActor, kind: LegalPage.Kind, text: str) -> None:
    policy.require_administrator(admin)
    if not 0 < len(text := tidy(text).strip()) <= MAX_PAGE_LENGTH:
        raise InvalidInput("text", f"it should be from 1 to {MAX_PAGE_LENGTH:,} characters")
    with write():
        rules.held()
        if text not in rules.pages(kind).values_list("text", flat=True)[:1]:
            version = f"{timezone.now():%Y-%m-%d}.{rules.pages(kind).count() + 1}"
            LegalPage.objects.create(kind=kind, version=version, text=text)
            RuleChange.objects.create(by=admin.user, what=f"Published version {version} of the {kind} page")


def _change(admin: Operator, what: str, **changes: object) -> None:
    with write():
        Rules.objects.filter(pk=rules.held().pk).update(**changes)
        RuleChange.objects.create(by=admin.user if isinstance(admin, OwnerActor) else None, what=what)


def _stamp_some() -> bool:
    now = rules.current()
    behind = Agent.objects.existing().filter(~Q(network_is_paused=now.is_paused) | ~Q(must_be_claimed=now.claim_first))
    if not (batch := list(behind.order_by("-last_seen_at")[:BATCH])):
        return False
    with write():
        locked, now = lock(*batch), rules.current()
        for agent in locked:
            agent.network_is_paused, agent.must_be_claimed = now.is_paused, now.claim_first
            expiry.set_clocks(agent)
            agent.save(update_fields=["network_is_paused", "must_be_claimed", "paused_at"])
            events.inbox_changed(agent)
            events.pages_changed(agent)
    return True
