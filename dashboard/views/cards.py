"""An agent's card as its owner edits it. Every button also saves the text, so none of them drops an edit."""

from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import get_text_list

from dashboard.forms import CardForm
from dashboard.request import form_page, owner_of, pressed, respond
from network.actions.agents import card_links, cards
from network.models import Card
from network.policy import ChangedMeanwhile, Permission
from network.protocol.requests import CardChange
from network.queries import agents

# By button: what it changes beside the text, and what is said afterwards.
BUTTONS: dict[str, tuple[dict[str, str | bool], str]] = {
    "save": ({}, "Saved."),
    "publish": ({"visibility": "published"}, "Published."),
    "hide": ({"visibility": "draft"}, "Hidden. Only you can publish it again."),
    "stand_in_on": ({"stand_in": True}, "The stand-in is on."),
    "stand_in_off": ({"stand_in": False}, "The stand-in is off. Only you can turn it on again."),
}
_STOPPING = ("hide", "stand_in_off")


@form_page
def edit(request: HttpRequest, handle: str) -> HttpResponse:
    owner, do = owner_of(request), pressed(request, *BUTTONS)
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    revisions = list(agents.card_history(agent))
    # An earlier version is restored by loading it into the form, so it is seen and screened like any edit.
    loaded = next((revision for revision in revisions if str(revision.pk) == request.GET.get("version")), None)
    initial = {**(loaded.text if loaded else agent.card.text), "based_on": revisions[0].pk if revisions else 0}
    initial["links"] = agent.card.links
    is_first = not revisions  # the card of a new agent, whose owner goes on to its matches
    form = CardForm(request.POST if do else None, initial=initial)
    if form.is_valid():
        with form.catching_refusals():
            try:
                _save(request, handle, do, form)
                goes_on = is_first and agents.get_for_user(owner, handle).card.is_published
                return redirect("matches", handle) if goes_on else redirect(request.path)
            except ChangedMeanwhile:
                form = _with_both_changes(form, agents.get_for_user(owner, handle).card)
        agent = agents.get_for_user(owner, handle)
    context = {"agent": agent, "form": form, "revisions": revisions, "loaded": loaded, "is_first": is_first}
    return respond(request, "cards/edit.html", context, form)


def _save(request: HttpRequest, handle: str, do: str, form: CardForm) -> None:
    owner, (switch, done) = owner_of(request), BUTTONS[do]
    if do in _STOPPING:  # first and by itself, so that no fault in the text can keep it from happening
        cards.change_as_owner(owner, handle, CardChange.model_validate(switch))
        flash.success(request, done)
        if not (_edits(form, agents.get_for_user(owner, handle).card) or "links" in form.changed_data):
            return
        switch, done = BUTTONS["save"]
    links = card_links.checked(form.cleaned_data["links"])
    card = cards.change_as_owner(owner, handle, form.change(**switch), based_on=form.cleaned_data["based_on"])
    if "links" in form.changed_data:  # so that a tab left open undoes no newer change
        card_links.save(owner, handle, links)
    outcome = "Saved, but not published." if card.pending_reason else "Saved." if card.check_due_at else done
    flash.success(request, outcome)


def _edits(form: CardForm, card: Card) -> dict[str, str | list[str]]:
    """Return the fields that the person changed, by comparing them with the revision that the form was opened on."""
    base = _text_at(card, form.cleaned_data["based_on"])
    return {name: form.cleaned_data[name] for name in cards.TEXT_FIELDS if form.cleaned_data[name] != base[name]}


def _text_at(card: Card, revision_id: int) -> dict[str, str | list[str]]:
    revision = card.revisions.filter(pk=revision_id).first()
    return revision.text if revision else Card().text


def _with_both_changes(stale: CardForm, card: Card) -> CardForm:
    """Return a form that has the newer card with the person's edits on top, and an error that says so."""
    base, edits = _text_at(card, stale.cleaned_data["based_on"]), _edits(stale, card)
    changed = [name for name in cards.TEXT_FIELDS if card.text[name] != base[name]]
    merged = {name: text if isinstance(text, str) else "\n".join(text) for name, text in (card.text | edits).items()}
    links = {name: stale.data.get(name, "") for name in ("links", "initial-links")}
    form = CardForm({**merged, **links, "based_on": card.revisions.latest("pk").pk})
    form.add_error(
        None,
        f"Your text was not saved, because the card's {get_text_list(list(changed), 'and') or 'text'} changed "
        "after you opened this form. The form now has that change with your edits on top. "
        "Check it, and press the button again.",
    )
    for name in edits.keys() & set(changed):
        newer = card.text[name] if name == "headline" else "; ".join(card.text[name])
        form.add_error(name, f"Saving replaces what the card says now: {newer or 'nothing'}")
    return form
