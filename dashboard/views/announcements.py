"""Putting the operator's announcement away."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from dashboard.request import back, cleaned, owner_of
from network.actions.moderation import network_rules


class DismissalForm(forms.Form):
    number = forms.IntegerField(min_value=0)


@require_POST
def dismiss(request: HttpRequest) -> HttpResponse:
    network_rules.dismiss_announcement(owner_of(request), cleaned(DismissalForm(request.POST))["number"])
    return back(request, "home")
