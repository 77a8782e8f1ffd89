"""The page where a person chooses their alerts, and the two files that make the site installable."""

from functools import cache
from http import HTTPStatus
from typing import cast
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages as flash
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.generic import TemplateView

from dashboard import sessions
from dashboard.forms import ActionForm
from dashboard.request import cleaned, form_page, owner_of
from network.actions.alerts import channels
from network.models.alerts import DEVICE_SESSION_LIFETIME, Channel
from network.outbound.push import Subscription
from network.protocol.errors import InvalidInput, RateLimited
from network.queries import alerts

Kind = Channel.Kind


class ChoiceForm(forms.Form):
    do = forms.SlugField()
    channel = forms.SlugField(required=False)


class WebhookForm(forms.Form):
    address = forms.CharField(
        label="Webhook address",
        widget=forms.URLInput({"placeholder": "https://", "autocomplete": "off", "spellcheck": "false"}),
        help_text="It gets a signed POST with a JSON body for each alert.",
        error_messages={"required": "Enter the webhook address."},
    )


@cache
def _zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime", "Factory"})]


class QuietHoursForm(ActionForm):
    start = forms.TimeField(label="From", initial="22:00", widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    end = forms.TimeField(label="Until", initial="07:00", widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    zone = forms.ChoiceField(label="Time zone", initial="UTC", choices=_zones)


class DeviceForm(forms.Form):
    """A browser's push subscription, which static/js/push.js fills in."""

    endpoint = forms.CharField()
    p256dh = forms.CharField(max_length=88)
    auth = forms.CharField(max_length=24)
    name = forms.CharField(max_length=60)


@form_page
def page(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _render(request, WebhookForm())
    data = cleaned(ChoiceForm(request.POST))
    if data["do"] == "add_webhook":
        return _add_webhook(request)
    if data["do"] == "quiet_on":
        return _set_quiet_hours(request)
    response = redirect("alerts")
    try:
        if data["do"] == "add_device":
            sessions.remember_device(response, _add_device(request))
            flash.success(request, "This device now gets alerts.")
        else:
            flash.success(request, _change(request, **data))
    except InvalidInput as refusal:
        flash.error(request, f"This device's push address {refusal.problem}.")
    except RateLimited as refusal:
        flash.error(request, refusal.message)
    return response


def _change(request: HttpRequest, do: str, channel: str) -> str:
    owner = owner_of(request)
    match do:
        case "email_on" | "email_off":
            channels.set_email(owner, on=do == "email_on")
            return f"Email alerts are {do.removeprefix('email_')}."
        case "digest_on" | "digest_off":
            channels.set_digest(owner, on=do == "digest_on")
            return f"The daily digest is {do.removeprefix('digest_')}."
        case "quiet_off":
            channels.end_quiet_hours(owner)
            return "Quiet hours are off."
        case "test_email":
            channels.send_test_email(owner)
            return "A test is on its way."
        case "test":
            channels.send_test(owner, channel)
            return "A test is on its way."
        case "remove":
            channels.remove(owner, channel)
            return "Removed. Nothing more will be sent there."
    raise BadRequest


def _add_device(request: HttpRequest) -> Channel:
    data = cleaned(DeviceForm(request.POST))
    session = cast("sessions.SessionStore", request.session)
    subscription = Subscription(data["endpoint"], data["p256dh"], data["auth"])
    device = channels.add_device(owner_of(request), subscription, data["name"], session.stored_key)
    session.renew()
    return device


def _add_webhook(request: HttpRequest) -> HttpResponse:
    form = WebhookForm(request.POST)
    if form.is_valid():
        try:
            channels.add_webhook(owner_of(request), form.cleaned_data["address"])
        except InvalidInput as refusal:
            form.add_error("address", f"The webhook address {refusal.problem}.")
        except RateLimited as refusal:
            form.add_error("address", refusal.message)
        else:
            flash.success(request, "Webhook added. Give its signing secret to whatever receives it.")
            return redirect("alerts")
    form.fields["address"].widget.attrs["autofocus"] = True  # on a phone, the error is a screen or two down
    return _render(request, form, HTTPStatus.BAD_REQUEST)


def _set_quiet_hours(request: HttpRequest) -> HttpResponse:
    form = QuietHoursForm(request.POST)
    if form.is_valid():
        with form.catching_refusals():
            channels.set_quiet_hours(owner_of(request), **form.cleaned_data)
            flash.success(request, "Quiet hours are on.")
            return redirect("alerts")
    return _render(request, WebhookForm(), HTTPStatus.BAD_REQUEST, form)


def _render(
    request: HttpRequest, form: WebhookForm, status: int = HTTPStatus.OK, quiet_form: QuietHoursForm | None = None
) -> HttpResponse:
    owner = owner_of(request)
    quiet = alerts.quiet_hours(owner.user)
    context = {
        "email": alerts.email(owner),
        "devices": alerts.channels(owner, Kind.PUSH),
        "webhooks": alerts.channels(owner, Kind.WEBHOOK),
        "digest": alerts.digest(owner),
        "most": channels.MAX_CHANNELS,
        "device_days": DEVICE_SESSION_LIFETIME.days,
        "push_key": alerts.push_key(),
        "form": form,
        "quiet": quiet,
        "quiet_form": quiet_form or QuietHoursForm(initial=forms.model_to_dict(quiet) if quiet else None),
    }
    return render(request, "alerts/page.html", context, status=status)


# A service worker reaches only the paths below its own, so it cannot be served from /static/.
service_worker = TemplateView.as_view(template_name="alerts/sw.js", content_type="text/javascript")
manifest = TemplateView.as_view(template_name="alerts/manifest.json", content_type="application/manifest+json")

urlpatterns = [
    path("account/alerts/", page, name="alerts"),
    path("sw.js", login_not_required(service_worker), name="service_worker"),
    path("manifest.webmanifest", login_not_required(manifest), name="manifest"),
]
