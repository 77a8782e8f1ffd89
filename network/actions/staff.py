"""Who runs the server. Signing up first makes nobody an administrator."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from network import policy
from network.actions import credentials
from network.actors import Operator, OwnerActor
from network.models import SetupLink, User
from network.protocol.errors import InvalidInput, NotFound
from network.queries import staff
from network.transactions import write

SETUP_LINK_LIFETIME = timedelta(days=1)


def new_setup_link() -> str | None:
    if staff.administrators().exists():
        return None
    code = credentials.new_secret()
    with write():
        SetupLink.objects.filter(expires_at__lt=timezone.now()).delete()
        SetupLink.objects.create(digest=credentials.digest(code), expires_at=timezone.now() + SETUP_LINK_LIFETIME)
    return f"{settings.PUBLIC_URL}/setup/{code}"


def is_setup_code(code: str) -> bool:
    return _links_with(code).exists()


def use_setup_link(person: OwnerActor, code: str) -> None:
    with write():
        list(SetupLink.objects.select_for_update().order_by("pk"))  # so that of two people with links, one wins
        if not is_setup_code(code):
            raise NotFound
        _promote(person.user)


def make_administrator(operator: Operator, email: str) -> User:
    policy.require_administrator(operator)
    if (user := User.objects.filter(email=email.strip().lower()).first()) is None:
        raise InvalidInput("email", f"no account has it. Sign up first, at {settings.PUBLIC_URL}/accounts/signup/")
    with write():
        _promote(user)
    return user


def _promote(user: User) -> None:
    SetupLink.objects.all().delete()
    user.staff = User.Staff.ADMINISTRATOR
    user.save(update_fields=["staff"])


def _links_with(code: str) -> QuerySet[SetupLink]:
    return SetupLink.objects.filter(digest=credentials.digest(code), expires_at__gt=timezone.now())
