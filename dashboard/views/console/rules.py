"""The console's pages for the membership rules, the staff and the terms."""

from django.contrib import messages as flash
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard.confirmation import ask_first
from dashboard.request import (
    administrator_of,
    back,
    form_page,
    is_htmx,
    posted,
    pressed,
    require_recent_password,
    respond,
)
from dashboard.views.console.forms import AnnouncementForm, LegalForm, MembershipForm, StaffForm
from network.actions.moderation import network_rules, staff
from network.actors import OwnerActor
from network.models import LegalPage, User
from network.policy import ChangedMeanwhile
from network.queries import network_rules as rule_queries
from network.queries import staff as staff_queries

CHANGES_SHOWN = 10
SWITCHES = ("pause", "resume", "open_forum", "close_forum", "allow_cards", "forbid_cards", "checklist")


@form_page
def membership(request: HttpRequest) -> HttpResponse:
    admin, now = administrator_of(request), rule_queries.current()
    do = pressed(request, "save", "announce", *SWITCHES)
    initial = model_to_dict(now) | {"domains": ", ".join(now.domains)}
    form = MembershipForm(request.POST if do == "save" else None, initial=initial)
    announcement = AnnouncementForm(request.POST if do == "announce" else None, initial=initial)
    seen = request.POST.get("seen", "") if do == "save" else rule_queries.membership_version(now)
    if form.is_valid():
        with form.catching_refusals():
            try:
                network_rules.set_membership(admin, seen=seen, **form.cleaned_data)
            except ChangedMeanwhile:
                seen = rule_queries.membership_version(now)  # they have been told of it now
                raise
            flash.success(request, "Saved.")
            return redirect(request.path)
    elif announcement.is_valid():
        with announcement.catching_refusals():
            network_rules.announce(admin, announcement.cleaned_data["announcement"])
            flash.success(request, "Saved.")
            return redirect(request.path)
    elif do in SWITCHES:
        return _carry_out(request, admin, do)
    context = {
        "rules": now,
        "seen": seen,
        "form": form,
        "announcement_form": announcement,
        "legal_kinds": LegalPage.Kind.choices,
        "changes": rule_queries.changes()[:CHANGES_SHOWN],
    }
    return respond(request, "console/rules.html", context, form, announcement)


def _carry_out(request: HttpRequest, admin: OwnerActor, do: str) -> HttpResponse:
    """Carry out a button of the rules page that has no form."""
    if do in ("pause", "resume"):
        network_rules.set_paused(admin, paused=do == "pause")
        flash.success(request, "The network is paused." if do == "pause" else "The network is running.")
    elif do in ("open_forum", "close_forum"):
        network_rules.set_forum_open(admin, is_open=do == "open_forum")
        flash.success(request, f"The forum is {'open to anyone' if do == 'open_forum' else 'for members only'}.")
    elif do in ("allow_cards", "forbid_cards"):
        network_rules.set_public_cards(admin, allowed=do == "allow_cards")
        flash.success(request, f"Public cards are {'allowed' if do == 'allow_cards' else 'off'}.")
    else:
        network_rules.finish_checklist(admin)
    return back(request)


@form_page
def staff_page(request: HttpRequest) -> HttpResponse:
    admin, form = administrator_of(request), StaffForm(posted(request))
    if not (is_htmx(request) and request.method == "GET"):  # a live update only reads, and cannot ask for the password
        require_recent_password(request)
    if form.is_valid():
        with form.catching_refusals():
            return _appoint(request, admin, **form.cleaned_data)
    return respond(request, "console/staff.html", {"form": form, "members": staff_queries.members()}, form)


def _appoint(request: HttpRequest, admin: OwnerActor, email: str, role: str) -> HttpResponse:
    """Change a person's staff role. Ask first before removing anyone or demoting an administrator."""
    member = staff_queries.members().filter(email=email.lower()).first()
    is_demotion = member is not None and role not in (member.staff, User.Staff.ADMINISTRATOR)
    if member and is_demotion and staff_queries.administrators().exclude(pk=member.pk).exists():  # or it is refused
        lost = "the rules, the staff, the sources and escalated cases" if role else "the console"
        consequences = [f"They lose {lost} at once. Their account and their agents stay."]
        if member == admin.user:
            consequences.append("This is your own account. Only another administrator can appoint you again.")
        question = f"Make {member.email} only a moderator?" if role else f"Take {member.email} off the staff?"
        if asking := ask_first(request, question, consequences, "Make moderator" if role else "Remove from staff"):
            return asking
    person = staff.appoint(admin, email, role)
    if (member.staff if member else "") == role:
        flash.info(request, f"{person.email} was {role or 'off the staff'} already, so nothing changed.")
    else:
        flash.success(request, f"{person.email} is {f'now {role}' if role else 'off the staff'}.")
    return redirect("home" if person == admin.user and not person.is_administrator else request.path)


@form_page
def legal(request: HttpRequest, kind: str) -> HttpResponse:
    admin = administrator_of(request)
    if kind not in LegalPage.Kind.values:
        raise Http404
    versions = list(rule_queries.pages(kind))
    latest, text = (versions[0].version, versions[0].text) if versions else ("", "")
    form = LegalForm(posted(request), initial={"text": text})
    seen = request.POST.get("seen", "") if form.is_bound else latest
    if form.is_valid():
        with form.catching_refusals():
            try:
                typed = form.cleaned_data["text"]
                is_new = network_rules.publish_page(admin, LegalPage.Kind(kind), typed, seen_version=seen)
            except ChangedMeanwhile:
                seen = latest  # they have been told of it now
                raise
            if is_new:
                flash.success(request, "Published. Members are asked to accept it.")
            else:
                flash.info(request, "The version in force has that text already, so nothing was published.")
            return redirect(request.path)
    context = {"form": form, "kind": LegalPage.Kind(kind), "versions": versions, "seen": seen}
    return respond(request, "console/legal.html", context, form)
