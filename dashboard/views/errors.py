from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from network import limits


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "errors/stale_form.html", status=HTTPStatus.FORBIDDEN)


def too_many_attempts(request: HttpRequest) -> HttpResponse:
    budget = limits.SIGN_UPS if request.path == reverse("account_signup") else limits.SIGN_INS
    seconds = budget.seconds or limits.MINUTE
    response = render(request, "errors/429.html", {"minutes": seconds // 60}, status=HTTPStatus.TOO_MANY_REQUESTS)
    response["Retry-After"] = seconds
    return response


@login_not_required
def not_found(request: HttpRequest) -> HttpResponse:
    raise Http404
