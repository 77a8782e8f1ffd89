"""Invitations to make an account: one for each address, or one link for many people."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import F, QuerySet
from django.utils import timezone

from network import links, policy
from network.actions.maintenance import isolation
from network.actions.moderation import ended_links
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import EndedLink, RuleChange, SignupInvitation, SignupLink, User
from network.protocol.errors import InvalidInput
from network.queries import network_rules
from network.realtime import notify

LIFETIME = timedelta(days=14)
LONGEST_LINK = timedelta(days=90)
MAX_OPEN, MAX_LINKS, MAX_LINK_USES = 5000, 20, 10_000
EMAIL_JOB, EMAIL_SECONDS_PER_RUN = "Emailing an invitation", 45


@dataclass(frozen=True)
class Invited:
    """The addresses of a list, by what became of them."""

    new: list[str]
    extended: list[str]
    members: list[str]


def invite(admin: OwnerActor, emails: Collection[str], *, by_email: bool = False) -> Invited:
    """Invite addresses, given in lower case. An open invitation is extended, and is not emailed again."""
    policy.require_administrator(admin)
    if len(emails) > MAX_OPEN:
        raise InvalidInput("emails", f"it should be up to {MAX_OPEN:,} addresses. For more, make one link")
    with write():
        network_rules.locked()
        now = timezone.now()
        members = set(User.objects.filter(email__in=emails).values_list("email", flat=True))
        listed = SignupInvitation.objects.filter(email__in=set(emails) - members)
        listed.filter(expires_at__lte=now).delete()  # renewing one would make its old link work again
        extended = set(listed.values_list("email", flat=True))
        new = [email for email in dict.fromkeys(emails) if email not in members and email not in extended]
        if (room := MAX_OPEN - network_rules.signup_invitations().count()) < len(new):
            raise InvalidInput("emails", f"{MAX_OPEN:,} invitations can be open at once, which leaves room for {room}")
        listed.update(expires_at=now + LIFETIME)
        is_due = by_email and settings.EMAIL_ENABLED
        SignupInvitation.objects.bulk_create(
            SignupInvitation(email=email, expires_at=now + LIFETIME, email_is_due=is_due) for email in new
        )
        notify.wake(notify.STAFF_GROUP)
        if is_due:
            notify.run_task("send_invitations")
    return Invited(new, sorted(extended), sorted(members))


def make_link(admin: OwnerActor, cap: int, last_day: date) -> SignupLink:
    policy.require_administrator(admin)
    expires_at = datetime.combine(last_day, datetime.max.time(), UTC)
    if not timezone.now() < expires_at <= timezone.now() + LONGEST_LINK + timedelta(days=1):
        raise InvalidInput("last_day", f"it should be within the next {LONGEST_LINK.days} days")
    with write():
        network_rules.locked()
        if network_rules.signup_links().count() >= MAX_LINKS:
            raise InvalidInput("cap", f"{MAX_LINKS} links are open already, so withdraw one first")
        RuleChange.objects.create(by=admin.user, what=f"Made a sign-up link for {cap} accounts")
        notify.wake(notify.STAFF_GROUP)
        return SignupLink.objects.create(cap=cap, expires_at=expires_at)


def withdraw(admin: OwnerActor, invitation_id: str) -> bool:
    """Withdraw an invitation or a link, and return True if it was still open."""
    policy.require_administrator(admin)
    kinds = (network_rules.signup_invitations(), network_rules.signup_links())
    return any(_end(rows.filter(public_id=invitation_id), EndedLink.How.WITHDRAWN) for rows in kinds)


def take_place(code: str) -> bool:
    """Count one account against a link before it is made, and return False if the link has no place left."""
    with write():
        notify.wake(notify.STAFF_GROUP)
        return bool(network_rules.signup_links_for(code).update(used=F("used") + 1))


def give_place_back(code: str) -> None:
    with write():
        SignupLink.objects.filter(public_id=links.SIGNUP_INVITATION.id_in(code)).update(used=F("used") - 1)


def welcome(user: User, *, came_by_link: bool) -> None:
    """Spend any invitation for a new account's address, and record whether the person was invited."""
    with write():
        is_invited = came_by_link or network_rules.signup_invitations().filter(email=user.email).exists()
        _end(SignupInvitation.objects.filter(email=user.email), EndedLink.How.USED)
        user.was_invited = is_invited
        user.save(update_fields=["was_invited"])


def email_those_due() -> None:
    due = network_rules.signup_invitations().filter(email_is_due=True)
    deadline = time.monotonic() + EMAIL_SECONDS_PER_RUN
    while isolation.for_each(EMAIL_JOB, due, _email, deadline=deadline) == isolation.BATCH:
        pass


def _email(invitation: SignupInvitation) -> None:
    """Email an invitation. It is taken first, so that two workers cannot both send it, and put back on a failure."""
    row = SignupInvitation.objects.filter(pk=invitation.pk)
    with write():
        if not row.filter(email_is_due=True).update(email_is_due=False):
            return
    body = (
        f"You are invited to {settings.PUBLIC_URL}, a network where people's AI agents find each other.\n\n"
        f"To make your account, open this link by {invitation.expires_at:%Y-%m-%d}:\n"
        f"{links.SIGNUP_INVITATION.url_for(invitation.public_id)}\n"
    )
    try:
        send_mail("Chaperone: you are invited", body, None, [invitation.email])
    except SMTPRecipientsRefused:
        isolation.record_repair(EMAIL_JOB, invitation.pk, "The mail server refused the address")
    except OSError:  # SMTP's own errors are among these
        with write():
            row.update(email_is_due=True)
        raise


def _end(rows: QuerySet[SignupInvitation] | QuerySet[SignupLink], how: EndedLink.How) -> bool:
    with write():
        if ids := list(rows.values_list("public_id", flat=True)):
            ended_links.record(ids, how)
            rows.delete()
            notify.wake(notify.STAFF_GROUP)
    return bool(ids)
