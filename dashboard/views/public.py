"""Pages that anyone may read."""

from collections.abc import Mapping
from http import HTTPStatus

from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard.accounts import SIGNUP_CODE
from network.models import EndedLink, User
from network.protocol.fields import tidy
from network.queries import network_rules

_ASK_AGAIN = "ask this server's administrator for a new one."
_ENDED_INVITATIONS: dict[str | None, tuple[str, str]] = {
    EndedLink.How.USED: ("This invitation has been used", "An account was made with it. Sign in with that address."),
    EndedLink.How.WITHDRAWN: ("This invitation was withdrawn", f"If you still want to join, {_ASK_AGAIN}"),
    EndedLink.How.EXPIRED: ("This invitation has expired", f"To join, {_ASK_AGAIN}"),
    network_rules.FULL: ("This invitation has no place left", f"To join, {_ASK_AGAIN}"),
    None: ("This invitation is not known here", f"Check that the link was copied in full, or {_ASK_AGAIN}"),
}


@login_not_required
@require_safe
def legal(request: HttpRequest, kind: str) -> HttpResponse:
    """Show the operator's terms or privacy notice, in the latest or the requested version, or else the built-in one."""
    version = tidy(request.GET.get("version", "")) or network_rules.versions()[f"{kind}_version"]
    if page := network_rules.pages(kind).filter(version=version).first():
        return render(request, "public/legal.html", {"page": page, "paragraphs": _paragraphs(page.text)})
    if version != network_rules.BUILT_IN[kind]:
        raise Http404
    return render(request, f"public/{kind}.html", {"version": version})


@login_not_required
@require_safe
def join(request: HttpRequest, code: str) -> HttpResponse:
    invitation = network_rules.signup_invitation(code)
    if invitation is None and not network_rules.signup_links_for(code).exists():
        return ended_link(request, _ENDED_INVITATIONS, network_rules.how_signup_invitation_ended(code))
    if isinstance(request.user, User):
        for_whom = f" for {invitation.email}" if invitation else ""
        flash.info(request, f"That invitation is for a new account{for_whom}. Sign out to use it.")
        return redirect("home")
    request.session[SIGNUP_CODE] = code
    flash.info(request, f"This invitation is for {invitation.email}." if invitation else "You are invited to join.")
    return redirect(reverse("account_signup", query={"email": invitation.email} if invitation else None))


def ended_link(request: HttpRequest, wording: Mapping[str | None, tuple[str, str]], how: str | None) -> HttpResponse:
    """Show why a link does not work. `wording` has a heading and advice for each end, and under None for a bad code."""
    heading, advice = wording[how]
    context = {"heading": heading, "advice": advice, "offers_sign_in": how == EndedLink.How.USED}
    return render(request, "public/ended_link.html", context, status=HTTPStatus.GONE if how else HTTPStatus.NOT_FOUND)


def _paragraphs(text: str) -> list[tuple[bool, str]]:
    """Split a legal page's text into paragraphs, each as (is a heading, text)."""
    spaced = "\n".join(f"\n{line}\n" if line.startswith("#") else line.strip() for line in text.split("\n"))
    return [(part.startswith("#"), part.lstrip("# ")) for piece in spaced.split("\n\n") if (part := piece.strip())]
