"""Pages that anyone may read."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django.views.generic import TemplateView

from dashboard.accounts import ADMISSION
from network.protocol.fields import tidy
from network.queries import rules

connect = login_not_required(TemplateView.as_view(template_name="public/connect.html"))


@login_not_required
@require_safe
def legal(request: HttpRequest, kind: str) -> HttpResponse:
    """The operator's own page, in its latest version or the one asked for; or else the built-in one."""
    version = tidy(request.GET.get("version", "")) or rules.versions()[f"{kind}_version"]
    if page := rules.pages(kind).filter(version=version).first():
        return render(request, "public/legal.html", {"page": page, "paragraphs": _paragraphs(page.text)})
    if version != rules.BUILT_IN[kind]:
        raise Http404
    return render(request, f"public/{kind}.html", {"version": version})


@login_not_required
@require_safe
def join(request: HttpRequest, code: str) -> HttpResponse:
    if rules.admission(code) is None:
        raise Http404
    request.session[ADMISSION] = code
    return redirect("account_signup")


def _paragraphs(text: str) -> list[tuple[bool, str]]:
    """Each with whether it is a heading."""
    spaced = "\n".join(f"\n{line}\n" if line.startswith("#") else line.strip() for line in text.split("\n"))
    return [(part.startswith("#"), part.lstrip("# ")) for piece in spaced.split("\n\n") if (part := piece.strip())]
