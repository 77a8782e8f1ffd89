"""What the views have in common: who is asking, what they pressed, and how a form is answered."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, TypeVar

from allauth.account.decorators import reauthentication_required
from allauth.core.exceptions import ImmediateHttpResponse, ReauthenticationRequired
from django.contrib import messages as flash
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.forms import Form
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from dashboard.accounts import has_just_signed_in
from network import policy
from network.actors import OwnerActor, ProjectActor
from network.models import User
from network.policy import NotAllowed, Permission
from network.protocol.fields import tidy
from network.queries import agents

M = TypeVar("M", bound=Model)

PAGE_SIZE = 25
MAX_SEARCH_LENGTH = 100

form_page = require_http_methods(["GET", "HEAD", "POST"])


def owner_of(request: HttpRequest) -> OwnerActor:
    """Return the signed-in person as an actor. This is the only place where a request becomes an owner."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return OwnerActor(request.user)


def project_actor_of(request: HttpRequest, handle: str) -> ProjectActor:
    """Return the actor for a person who acts in an agent's place in a project. Only its owner may."""
    owner = owner_of(request)
    return ProjectActor(owner, agents.get_for_user(owner, handle, Permission.OWN))


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def page_of(request: HttpRequest, rows: QuerySet[M], size: int = PAGE_SIZE, parameter: str = "page") -> Page[M]:
    return Paginator(rows, size).get_page(request.GET.get(parameter))


def costly_page_of(request: HttpRequest, rows: QuerySet[M], size: int = PAGE_SIZE) -> Page[M]:
    """Return a page, sorting only ids, so that previews and wide rows are fetched only for what is shown."""
    page = page_of(request, rows, size)
    start = (page.number - 1) * size
    page.object_list = rows.filter(pk__in=rows.values("pk")[start : start + size])
    return page


def search_of(request: HttpRequest) -> str:
    return tidy(request.GET.get("q", "")).strip()[:MAX_SEARCH_LENGTH]


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def pressed(request: HttpRequest, *buttons: str) -> str:
    """Return which of `buttons` posted this request, or an empty string if the page was only opened."""
    if request.method != "POST":
        return ""
    if (button := request.POST.get("do")) not in buttons:
        raise BadRequest
    return button


def cleaned(form: Form) -> dict[str, Any]:
    """Return the data of a form that the page itself fills in, so that any error in it is a bad request."""
    if not form.is_valid():
        raise BadRequest
    return form.cleaned_data


def require_recent_password(request: HttpRequest) -> None:
    """Make the person confirm who they are, unless they have done so in the last few minutes."""
    if not owner_of(request).user.has_usable_password():  # they sign in through OIDC, and can only do that again
        if not has_just_signed_in(request):
            raise NotAllowed("It is a while since you signed in. Sign out and in again, and then come back here.")
        return
    try:
        reauthentication_required(lambda request: None)(request)
    except ReauthenticationRequired:
        if request.method != "POST":
            raise
        # allauth would carry the post out after the password. What cannot be undone should be pressed again instead.
        flash.info(request, "Nothing was changed, because it is a while since you confirmed that it is you.")
        raise ImmediateHttpResponse(redirect(request.get_full_path())) from None


def respond(request: HttpRequest, template: str, context: Mapping[str, object], *forms: Form) -> HttpResponse:
    """Render a page, with the status 422 if any of `forms` has errors."""
    failed = any(form.errors for form in forms)
    return render(request, template, context, status=HTTPStatus.UNPROCESSABLE_ENTITY if failed else HTTPStatus.OK)


def back(request: HttpRequest, otherwise: str = "") -> HttpResponse:
    """Redirect to the page that the form was on, if that page is on this site."""
    came_from = request.POST.get("next", "")
    is_ours = came_from.startswith("/") and came_from.isprintable() and url_has_allowed_host_and_scheme(came_from, None)
    return redirect(came_from if is_ours else otherwise or request.path)


def moderator_of(request: HttpRequest) -> OwnerActor:
    policy.require_moderator(person := owner_of(request))
    return person


def administrator_of(request: HttpRequest) -> OwnerActor:
    policy.require_administrator(person := owner_of(request))
    return person
