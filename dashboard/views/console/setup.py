from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from dashboard.request import form_page, owner_of
from network.actions import staff


@login_not_required
@form_page
def setup(request: HttpRequest, code: str) -> HttpResponse:
    """Like a claim link, it changes nothing when it is opened."""
    if not staff.is_setup_code(code):
        raise Http404
    if request.method != "POST":
        return render(request, "console/setup.html")
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    staff.use_setup_link(owner_of(request), code)
    flash.success(request, "You are this server's administrator.")
    return redirect("console")
