"""The console's page for inviting people: by a list of addresses, or by one link."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from dashboard import address_lists, exports
from dashboard.request import administrator_of, form_page, page_of, pressed, respond, search_of
from dashboard.views.console.forms import AddressListForm, SignupLinkForm
from network import links
from network.actions.moderation import signup_invitations
from network.actors import OwnerActor
from network.protocol.errors import InvalidInput
from network.protocol.fields import tidy
from network.queries import network_rules
from network.queries.export import Table

UNREAD_SHOWN = 1000

_url_for = links.SIGNUP_INVITATION.url_for


@form_page
def page(request: HttpRequest) -> HttpResponse:
    admin, do = administrator_of(request), pressed(request, "invite", "link", "withdraw")
    if do == "withdraw":
        return _withdraw(request, admin)
    if request.GET.get("format") == "csv":
        return _as_csv()
    form = AddressListForm(request.POST, request.FILES) if do == "invite" else AddressListForm()
    link_form, unread = SignupLinkForm(request.POST if do == "link" else None), []
    if form.is_valid():
        with form.catching_refusals():
            if not (unread := _invite(request, admin, form)):
                return redirect(request.path)
            to_correct = "\n".join(line.text for line in unread[:UNREAD_SHOWN])
            form = AddressListForm(initial={"emails": to_correct, "by_email": form.cleaned_data["by_email"]})
    elif link_form.is_valid():
        with link_form.catching_refusals():
            made = signup_invitations.make_link(admin, **link_form.cleaned_data)
            return redirect(f"{request.path}#invitation-{made.public_id}")
    sought = search_of(request)
    listed = page_of(request, network_rules.signup_invitations().filter(email__contains=sought.lower()).order_by("-pk"))
    context = {
        "form": form,
        "link_form": link_form,
        "unread": unread[:UNREAD_SHOWN],
        "unread_count": len(unread),
        "sought": sought,
        "page": listed,
        "invitations": [(each, _url_for(each.public_id)) for each in listed],
        "links": [(each, _url_for(each.public_id)) for each in network_rules.signup_links()],
    }
    return respond(request, "console/invitations.html", context, form, link_form)


def _invite(request: HttpRequest, admin: OwnerActor, form: AddressListForm) -> list[address_lists.Unread]:
    """Invite the addresses that can be read, say what became of them, and return the lines that could not be."""
    pasted, file = form.data.get("emails", ""), form.cleaned_data["file"]
    lists = [address_lists.read(pasted, "emails")]
    if file:
        lists.append(address_lists.read(file.read().decode("utf-8-sig", errors="replace"), "file"))
    addresses = [address for each in lists for address in each.addresses]
    unread = [line for each in lists for line in each.unread]
    if not (addresses or unread):
        raise InvalidInput("emails", "it should have at least one address")
    invited = signup_invitations.invite(admin, addresses, by_email=form.cleaned_data["by_email"])
    said = [f"Made {len(invited.new)} invitation{pluralize(invited.new)}."]
    said += [f"Extended {len(invited.extended)} that had been made before."] if invited.extended else []
    said += [f"Left out {len(invited.members)} with an account already."] if invited.members else []
    flash.success(request, " ".join(said))
    return unread


def _withdraw(request: HttpRequest, admin: OwnerActor) -> HttpResponse:
    if signup_invitations.withdraw(admin, tidy(request.POST.get("invitation", ""))):
        flash.success(request, "Withdrawn. Its link no longer works.")
    else:
        flash.info(request, "That invitation had been used, withdrawn or had expired, so nothing changed.")
    return redirect(request.get_full_path())


def _as_csv() -> HttpResponse:
    """Return the open invitations with their links, for a mail merge."""
    invitations = network_rules.signup_invitations()
    rows = [
        {"email": each.email, "link": _url_for(each.public_id), "expires_at": each.expires_at} for each in invitations
    ]
    table = Table("invitations", ["email", "link", "expires_at"], iter([rows]))
    headers = {"Content-Disposition": 'attachment; filename="invitations.csv"'}
    return HttpResponse(exports.as_csv(table), content_type="text/csv; charset=utf-8", headers=headers)
