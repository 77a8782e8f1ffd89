"""Downloads of files, for an agent's team and for the moderators."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from dashboard.request import moderator_of, owner_of
from network.file_store.serving import Download
from network.models import File
from network.queries import files


@require_GET
def file(request: HttpRequest, handle: str, file_id: str) -> HttpResponse:
    return _download(request, lambda: files.for_owner(owner_of(request), handle, file_id))


@require_GET
def evidence_file(request: HttpRequest, file_id: str) -> HttpResponse:
    return _download(request, lambda: files.for_moderator(moderator_of(request), file_id))


def _download(request: HttpRequest, find: Callable[[], File]) -> HttpResponse:
    found, user = find(), owner_of(request).user

    def recheck() -> None:
        user.refresh_from_db()
        find()

    return Download(found.public_id, found.name, found.size, str(user.pk), recheck).respond(request.META["asgi.scope"])
