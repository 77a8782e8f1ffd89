"""Membership, staff, and the terms."""

from django.contrib import messages as flash
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard.request import administrator_of, back, form_page, posted, pressed, require_recent_password, respond
from dashboard.views.console.forms import AdmissionForm, LegalForm, MembershipForm, StaffForm
from network import links
from network.actions import rules, staff
from network.models import LegalPage
from network.protocol.fields import tidy
from network.queries import rules as rule_queries
from network.queries import staff as staff_queries

CHANGES_SHOWN = 10


@form_page
def membership(request: HttpRequest) -> HttpResponse:
    admin, now = administrator_of(request), rule_queries.current()
    do = pressed(request, "save", "pause", "resume", "admit", "withdraw", "checklist", "open_forum", "close_forum")
    initial = model_to_dict(now) | {"domains": ", ".join(now.domains)}
    form = MembershipForm(request.POST if do == "save" else None, initial=initial)
    admission = AdmissionForm(request.POST if do == "admit" else None)
    if do in ("pause", "resume"):
        rules.set_paused(admin, paused=do == "pause")
    elif do in ("open_forum", "close_forum"):
        rules.set_forum_open(admin, is_open=do == "open_forum")
    elif do == "withdraw":
        rules.withdraw_admission(admin, tidy(request.POST.get("admission", "")))
    elif do == "checklist":
        rules.finish_checklist(admin)
    elif form.is_valid():
        with form.catching_refusals():
            rules.set_membership(admin, **form.cleaned_data)
            flash.success(request, "Saved.")
    elif admission.is_valid():
        with admission.catching_refusals():
            flash.success(request, f"Give {rules.admit(admin, admission.cleaned_data['email']).email} the link below.")
    if do and not (form.errors or admission.errors):
        return back(request)
    context = {
        "rules": now,
        "form": form,
        "admission_form": admission,
        "admissions": [(each, links.ADMISSION.url_for(each.public_id)) for each in rule_queries.admissions()],
        "legal_kinds": LegalPage.Kind.choices,
        "changes": rule_queries.changes()[:CHANGES_SHOWN],
    }
    return respond(request, "console/rules.html", context, form, admission)


@form_page
def staff_page(request: HttpRequest) -> HttpResponse:
    admin, form = administrator_of(request), StaffForm(posted(request))
    require_recent_password(request)
    if form.is_valid():
        with form.catching_refusals():
            person = staff.appoint(admin, **form.cleaned_data)
            flash.success(request, f"{person.email} is {f'now {person.staff}' if person.staff else 'off the staff'}.")
            return redirect("home" if person == admin.user and not person.is_administrator else request.path)
    return respond(request, "console/staff.html", {"form": form, "members": staff_queries.members()}, form)


@form_page
def legal(request: HttpRequest, kind: str) -> HttpResponse:
    admin = administrator_of(request)
    if kind not in LegalPage.Kind.values:
        raise Http404
    versions = list(rule_queries.pages(kind))
    form = LegalForm(posted(request), initial={"text": versions[0].text if versions else ""})
    if form.is_valid():
        with form.catching_refusals():
            rules.publish_page(admin, LegalPage.Kind(kind), form.cleaned_data["text"])
            flash.success(request, "Published. Members are asked to accept it.")
            return redirect(request.path)
    return respond(
        request, "console/legal.html", {"form": form, "kind": LegalPage.Kind(kind), "versions": versions}, form
    )
