"""What views read from a request, beside its forms."""

from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from network.actors import OwnerActor
from network.models import User
from network.protocol.fields import tidy

M = TypeVar("M", bound=Model)

PAGE_SIZE = 50
MAX_SEARCH_LENGTH = 100


def owner_of(request: HttpRequest) -> OwnerActor:
    """The only place where a request becomes an owner, and it takes a browser session."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return OwnerActor(request.user)


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def page_of(request: HttpRequest, rows: QuerySet[M], size: int = PAGE_SIZE) -> Page[M]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def search_of(request: HttpRequest) -> str:
    return tidy(request.GET.get("q", "")).strip()[:MAX_SEARCH_LENGTH]
