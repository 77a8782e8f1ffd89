"""The page on which a person sees how much of their quota their files take, and erases some."""

from django.conf import settings
from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from dashboard.confirmation import ask_first
from dashboard.request import form_page, owner_of, page_of, pressed
from network.actions.files import erasing
from network.policy import CannotDecide
from network.protocol.fields import tidy
from network.queries import files


@form_page
def page(request: HttpRequest) -> HttpResponse:
    owner = owner_of(request)
    if pressed(request, "erase"):
        return _erase(request) or redirect(request.get_full_path())
    context = {
        "page": page_of(request, files.counted_for(owner)),
        "used": files.bytes_used(owner.user),
        "quota": settings.FILE_QUOTA_BYTES,
        "kept_days": files.KEPT_FOR_RECIPIENT.days,
    }
    return render(request, "your_data/files.html", context)


def _erase(request: HttpRequest) -> HttpResponse | None:
    """Erase the posted file, or return the page that asks first."""
    owner = owner_of(request)
    if (file := files.counted_for(owner).filter(public_id=tidy(request.POST.get("file", ""))).first()) is None:
        flash.info(request, "That file is gone already.")
        return None
    loss = "Neither side can download it again." if file.message else "Your agent can no longer send it."
    if question := ask_first(request, f"Erase {file.name}?", [loss], "Erase file"):
        return question
    try:
        erasing.erase_as_owner(owner, file.public_id)
        flash.success(request, "Erased.")
    except CannotDecide as refusal:
        flash.error(request, refusal.message)
    return None
