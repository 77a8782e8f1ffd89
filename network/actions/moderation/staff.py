"""Appointing administrators and moderators. Signing up first makes nobody an administrator."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from network import policy
from network.actions.auth import credentials
from network.actions.moderation import ended_links
from network.actors import Operator, OwnerActor
from network.db.transactions import lock_person, write
from network.models import EndedLink, RuleChange, SetupLink, User
from network.protocol.errors import InvalidInput, NotFound
from network.queries import clock, network_rules, staff
from network.queries.ended_links import how as how_it_ended
from network.realtime import notify

SETUP_LINK_LIFETIME = timedelta(days=1)


def new_setup_link() -> str | None:
    """Return a link that makes its user the first administrator, or None if there is an administrator already."""
    if staff.administrators().exists():
        return None
    code = credentials.new_secret()
    with write():
        _end_links(SetupLink.objects.filter(expires_at__lt=clock.trusted_now()), EndedLink.How.EXPIRED)
        SetupLink.objects.create(digest=credentials.digest(code), expires_at=timezone.now() + SETUP_LINK_LIFETIME)
    return f"{settings.PUBLIC_URL}/setup/{code}"


def is_setup_code(code: str) -> bool:
    return _links_with(code).exists()


def how_setup_link_ended(code: str) -> str | None:
    """Return why a setup code does not work, or None if this server never made it."""
    digest = credentials.digest(code)
    return EndedLink.How.EXPIRED if SetupLink.objects.filter(digest=digest).exists() else how_it_ended(digest)


def use_setup_link(person: OwnerActor, code: str) -> None:
    with write():
        list(SetupLink.objects.select_for_update().order_by("pk"))  # so that of two people with links, one wins
        if not is_setup_code(code):
            raise NotFound
        _end_links(_links_with(code), EndedLink.How.USED)
        _set_role(person, person.user, User.Staff.ADMINISTRATOR)


def appoint(operator: Operator, email: str, role: str = User.Staff.ADMINISTRATOR) -> User:
    """Give an account a staff role. An empty role takes it off the staff."""
    policy.require_administrator(operator)
    if (user := User.objects.filter(email=email.strip().lower()).first()) is None:
        raise InvalidInput("email", f"no account has it. Sign up first, at {settings.PUBLIC_URL}/accounts/signup/")
    with write():
        user = lock_person(user)
        network_rules.locked()  # so that two administrators cannot each remove the other
        if role != User.Staff.ADMINISTRATOR and not staff.administrators().exclude(pk=user.pk).exists():
            raise InvalidInput("email", "that is the only administrator, so appoint another first")
        if role != user.staff:
            _set_role(operator, user, role)
    return user


def _set_role(operator: Operator, user: User, role: str) -> None:
    if role == User.Staff.ADMINISTRATOR:
        _end_links(SetupLink.objects.all(), EndedLink.How.WITHDRAWN)
    user.staff = role
    user.save(update_fields=["staff"])
    by = operator.user if isinstance(operator, OwnerActor) else None
    RuleChange.objects.create(by=by, person=user, what=f"Appointed as {role}:" if role else "Took off the staff:")
    notify.wake(notify.owner_group(user.pk))
    notify.wake(notify.STAFF_GROUP)


def _links_with(code: str) -> QuerySet[SetupLink]:
    return SetupLink.objects.filter(digest=credentials.digest(code), expires_at__gt=timezone.now())


def _end_links(links: QuerySet[SetupLink], how: EndedLink.How) -> None:
    ended_links.record(links.values_list("digest", flat=True), how)
    links.delete()
