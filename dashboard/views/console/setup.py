"""The page on which a setup link makes the first administrator."""

from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from dashboard.request import form_page, owner_of
from dashboard.views.public import ended_link
from network.actions.moderation import staff
from network.models import EndedLink, User

_ASK = "To join the staff, ask them to appoint you."
_NEW_LINK = "While it has no administrator, the server prints a new link each time it starts."
_ENDED: dict[str | None, tuple[str, str]] = {
    EndedLink.How.USED: ("This setup link has been used", f"It made this server's administrator. {_ASK}"),
    EndedLink.How.WITHDRAWN: ("This setup link was withdrawn", f"The server got its administrator another way. {_ASK}"),
    EndedLink.How.EXPIRED: ("This setup link has expired", f"It worked for one day. {_NEW_LINK}"),
    None: ("This setup link is not known here", f"Check that it was copied in full. {_NEW_LINK}"),
}


@login_not_required
@form_page
def setup(request: HttpRequest, code: str) -> HttpResponse:
    """Show a setup link, and use it on POST. Like a claim link, it changes nothing when it is opened."""
    if not staff.is_setup_code(code):
        how = staff.how_setup_link_ended(code)
        if how == EndedLink.How.USED and isinstance(request.user, User) and request.user.is_administrator:
            flash.info(request, "That setup link has been used, and you are an administrator already.")
            return redirect("console")
        return ended_link(request, _ENDED, how)
    if request.method != "POST":
        return render(request, "console/setup.html")
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    staff.use_setup_link(owner_of(request), code)
    flash.success(request, "You are this server's administrator.")
    return redirect("console")
