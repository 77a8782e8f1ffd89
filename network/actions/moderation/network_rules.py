"""What administrators decide for everyone: who may join, the terms, announcements and the network-wide pause."""

import re

from django.conf import settings
from django.db.models import Q, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from network import events, policy
from network.actions.messaging import hold_expiry
from network.actors import Operator, OwnerActor
from network.db.transactions import lock, write
from network.models import Agent, LegalPage, NetworkRules, RuleChange, User
from network.policy import ChangedMeanwhile
from network.protocol import texts
from network.protocol.errors import InvalidInput
from network.protocol.fields import tidy
from network.queries import network_rules
from network.realtime import notify

MAX_DOMAINS, MAX_PAGE_LENGTH, MAX_ANNOUNCEMENT_LENGTH = 50, 20_000, 500
BATCH = 200

_MEMBERSHIP_LABELS = {
    "sign_up": "who may make an account",
    "domains": "the domains",
    "claim_first": "whether agents must be claimed",
    "agents_per_owner": "the agents that one person may own",
    "abandoned_days": "the days for an unclaimed agent",
}
_DOMAIN = re.compile(r"(?=.{1,253}$)([a-z0-9-]{1,63}\.)+[a-z0-9-]{2,63}")


def set_membership(
    admin: OwnerActor,
    *,
    seen: str,
    sign_up: str,
    domains: str,
    claim_first: bool,
    agents_per_owner: int,
    abandoned_days: int,
) -> None:
    """Set who may join. `seen` is the `membership_version` of the rules that the form showed."""
    policy.require_administrator(admin)
    listed = list(dict.fromkeys(name.strip("@.") for name in re.split(r"[\s,;]+", domains.lower()) if name))
    if len(listed) > MAX_DOMAINS or not all(map(_DOMAIN.fullmatch, listed)):
        raise InvalidInput("domains", f"it should be up to {MAX_DOMAINS} domains, such as example.org")
    if sign_up == NetworkRules.SignUp.DOMAIN and not listed:
        raise InvalidInput("domains", "it should name a domain")
    if sign_up == NetworkRules.SignUp.DOMAIN and not (settings.EMAIL_ENABLED or settings.OIDC_NAME):
        raise InvalidInput("sign_up", "without EMAIL_URL or OIDC, anyone could claim an address at those domains")
    chosen = {"sign_up": sign_up, "domains": listed, "claim_first": claim_first}
    chosen |= {"agents_per_owner": agents_per_owner, "abandoned_days": abandoned_days}
    with write():
        present = network_rules.locked()
        differing = [words for name, words in _MEMBERSHIP_LABELS.items() if getattr(present, name) != chosen[name]]
        if differing and seen != network_rules.membership_version(present):
            raise ChangedMeanwhile(
                "These rules were changed after you opened this page, so nothing was saved. Yours differ from the "
                f"present ones in: {'; '.join(differing)}. Save again to replace them with yours."
            )
        _change(admin, f"Set the membership rules: {sign_up}", **chosen, chosen_at=timezone.now())
    copy_to_agents()


def set_paused(admin: Operator, *, paused: bool) -> None:
    """Pause or resume the network. As with an owner's Pause, every send has then committed or will see it."""
    policy.require_administrator(admin)
    _switch(admin, "Paused the network" if paused else "Resumed the network", is_paused=paused)
    copy_to_agents()
    notify.run_task("check_texts")


def set_forum_open(admin: OwnerActor, *, is_open: bool) -> None:
    policy.require_administrator(admin)
    _switch(admin, "Opened the forum to anyone" if is_open else "Closed the forum to outsiders", forum_is_open=is_open)


def finish_checklist(admin: OwnerActor) -> None:
    policy.require_administrator(admin)
    _switch(admin, "Put the checklist away", checklist_is_done=True)


def copy_to_agents() -> None:
    """Copy the rules onto each agent under its lock. Calling it again finishes a run that was cut off."""
    _stop_all_if_paused()
    while _stamp_some():
        pass


def set_public_cards(admin: OwnerActor, *, allowed: bool) -> None:
    policy.require_administrator(admin)
    _switch(admin, "Allowed public cards" if allowed else "Turned public cards off", allows_public_cards=allowed)


def announce(admin: OwnerActor, text: str) -> None:
    """Show every member a text until they put it away, in place of any earlier one. An empty text takes it down."""
    policy.require_administrator(admin)
    if len(text := tidy(text).strip()) > MAX_ANNOUNCEMENT_LENGTH:
        raise InvalidInput("announcement", f"it should be up to {MAX_ANNOUNCEMENT_LENGTH} characters")
    texts.refuse_secrets({"announcement": text})
    with write():
        if text != (present := network_rules.locked()).announcement:
            what = "Posted an announcement" if text else "Took the announcement down"
            _change(admin, what, announcement=text, announcement_number=present.announcement_number + 1)


def dismiss_announcement(member: OwnerActor, number: int) -> None:
    """Put away the announcement that the member saw. A newer one still shows."""
    with write():
        number = min(number, network_rules.current().announcement_number)
        User.objects.filter(pk=member.user.pk, dismissed_announcement__lt=number).update(dismissed_announcement=number)


def publish_page(admin: OwnerActor, kind: LegalPage.Kind, text: str, *, seen_version: str) -> bool:
    """Publish a legal page, and return False if it is unchanged. `seen_version` is the version that was edited."""
    policy.require_administrator(admin)
    if not 0 < len(text := tidy(text).strip()) <= MAX_PAGE_LENGTH:
        raise InvalidInput("text", f"it should be from 1 to {MAX_PAGE_LENGTH:,} characters")
    with write():
        network_rules.locked()
        latest = network_rules.pages(kind).first()
        if latest and latest.text == text:
            return False
        if latest and latest.version != seen_version:
            raise ChangedMeanwhile(
                f"Version {latest.version} was published while you were editing, so yours was not. "
                "Read it under Versions, then publish again to replace it with your text."
            )
        version = f"{timezone.now():%Y-%m-%d}.{network_rules.pages(kind).count() + 1}"
        LegalPage.objects.create(kind=kind, version=version, text=text)
        RuleChange.objects.create(by=admin.user, what=f"Published version {version} of the {kind} page")
        notify.wake(notify.STAFF_GROUP)
    return True


def _switch(admin: Operator, what: str, **wanted: bool) -> None:
    """Change the rules unless they are so already, so that their history has only real changes."""
    with write():
        present = network_rules.locked()
        if any(getattr(present, name) != value for name, value in wanted.items()):
            _change(admin, what, **wanted)


def _change(admin: Operator, what: str, **changes: object) -> None:
    with write():
        NetworkRules.objects.filter(pk=network_rules.locked().pk).update(**changes)
        RuleChange.objects.create(by=admin.user if isinstance(admin, OwnerActor) else None, what=what)
        notify.wake(notify.STAFF_GROUP)


def _stop_all_if_paused() -> None:
    """Stop every agent in one transaction, so that none still sends after another has been refused."""
    running = Agent.objects.existing().filter(network_is_paused=False)
    if not (network_rules.current().is_paused and running.exists()):
        return
    with write():
        stopped = list(running.select_for_update(no_key=True).order_by("pk").only("pk", "claimed_at"))
        if not network_rules.current().is_paused:  # resumed during the wait for the locks
            return
        running.update(network_is_paused=True, paused_at=Coalesce("paused_at", Value(timezone.now())))
        for agent in stopped:
            events.inbox_changed(agent)
            events.pages_changed(agent)


def _stamp_some() -> bool:
    rules = network_rules.current()
    is_outdated = ~Q(network_is_paused=rules.is_paused) | ~Q(must_be_claimed=rules.claim_first)
    if not (batch := list(Agent.objects.existing().filter(is_outdated).order_by("-last_seen_at")[:BATCH])):
        return False
    with write():
        locked, rules = lock(*batch), network_rules.current()
        for agent in locked:
            agent.network_is_paused, agent.must_be_claimed = rules.is_paused, rules.claim_first
            hold_expiry.follow_pause(agent)
            agent.save(update_fields=["network_is_paused", "must_be_claimed", "paused_at"])
            events.inbox_changed(agent)
            events.pages_changed(agent)
    return True
