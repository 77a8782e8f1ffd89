"""The rules that an owner sets for an agent, with a box in which to try a sentence against them."""

from typing import Any

from django import forms
from django.contrib import messages as flash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dashboard import highlight
from dashboard.forms import ActionForm, ListField, TextField
from dashboard.hold_reasons import Explainer
from dashboard.request import form_page, owner_of, pressed, respond
from network import policy
from network.actions.agents import owner_rules as rule_actions
from network.actions.messaging import content
from network.models import Agent, Message, OwnerRules
from network.policy import ChangedMeanwhile, Permission
from network.policy.owner_rules import RuleCheck, checked_rules
from network.protocol import fields
from network.protocol.screening import describe
from network.queries import agents, owner_rules, peers

_WRITERS = [
    ("anyone", "Any agent"),
    ("claimed", "Only agents that have an owner"),
    ("ask", "Ask me about each stranger first"),
]


def _box(label: str, rows: int, placeholder: str) -> TextField:
    widget = forms.Textarea({"rows": rows, "dir": "auto", "placeholder": placeholder})
    return TextField(label=label, required=False, widget=widget)


def _amount(label: str) -> TextField:
    return TextField(
        label=label, required=False, widget=forms.TextInput({"inputmode": "decimal", "placeholder": "No limit"})
    )


def _delay(label: str, if_blank: str) -> TextField:
    widget = forms.TextInput({"inputmode": "decimal", "placeholder": if_blank, "class": "short"})
    return TextField(label=label, required=False, widget=widget)


class RulesForm(ActionForm):
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)
    instructions = _box("Instructions", 4, "I take on branding work from March. Be brief, and ask for a written brief.")
    never_say = _box("Terms never to say", 4, "Your surname\nA client's name\nYour town")
    currency = TextField(
        required=False, widget=forms.TextInput({"placeholder": "USD, EUR, …", "autocapitalize": "characters"})
    )
    min_hourly = _amount("Lowest for an hour")
    min_total = _amount("Lowest for a job")
    max_total = _amount("Highest for a job")
    may_commit = forms.BooleanField(required=False)
    first_contact = forms.ChoiceField(choices=_WRITERS, required=False)
    tell_me_after_hours = _delay("Hours until unread mail comes to me", "Never")
    hosted = forms.BooleanField(label="Answer for me when my own agent is away", required=False)
    hosted_after_minutes = _delay("Minutes to wait for my own agent", "10")
    hosted_for_unclaimed = forms.BooleanField(label="Also answer agents that have no owner", required=False)
    hosted_writes_first = forms.BooleanField(label="Also write first to up to 3 good matches a day", required=False)
    public_card = forms.BooleanField(label="Show the card to anyone on the web", required=False)
    linked_servers = forms.BooleanField(label="Share its card with linked servers, and let mail cross", required=False)
    blocked_servers = ListField()
    a2a = forms.BooleanField(label="Let agents write to it with an A2A client", required=False)
    sentence = _box("Something that your agent might write", 2, "Fine, 850 it is.")

    def clean(self) -> dict[str, Any]:
        """Keep a stored delay that was not posted, since a blank means something else."""
        return self.cleaned_data | {name: self.initial[name] for name in OwnerRules.DELAYS if name not in self.data}


@form_page
def rules_page(request: HttpRequest, handle: str) -> HttpResponse:
    do = pressed(request, "save", "try")
    agent = agents.get_for_user(owner_of(request), handle, Permission.OWN if do else Permission.READ)
    rules, trial = owner_rules.of(agent), None
    stored = {name: getattr(rules, name) for name in (*OwnerRules.FIELDS, "version")}
    stored |= {name: "" if stored[name] is None else _as_number(stored[name]) for name in OwnerRules.DELAYS}
    form = RulesForm(request.POST if do else None, initial=stored | {"never_say": "\n".join(rules.never_say)})
    if form.is_valid():
        with form.catching_refusals():
            if do == "try":
                trial = _trial(agent, form, rules)
            elif _save(request, handle, form):
                return redirect(request.path)
    context = {
        "agent": agent,
        "form": form,
        "trial": trial,
        "rules": rules,
        "hosts": sorted({*peers.linked().values_list("host", flat=True), *rules.blocked_servers}),
        "allowed": owner_rules.allowed_terms(agent),
        "public_terms": owner_rules.terms_already_public(agent),
    }
    return respond(request, "agents/rules.html", context, form)


def _save(request: HttpRequest, handle: str, form: RulesForm) -> bool:
    """Save the rules, or return False with a form that says what someone else has changed meanwhile."""
    owner = owner_of(request)
    was_published = agents.get_for_user(owner, handle).card.is_published
    try:
        rule_actions.save(owner, handle, form.cleaned_data, based_on=form.cleaned_data["version"])
    except ChangedMeanwhile:
        agent = agents.get_for_user(owner, handle)
        newer, typed = owner_rules.of(agent), checked_rules(agent, form.cleaned_data)
        form.data = posted = request.POST.copy()
        posted["version"] = str(newer.version)
        form.add_error(
            None,
            "Nothing was saved, because the rules changed after you opened this page. "
            "Check the marked answers, and save again.",
        )
        for name in OwnerRules.FIELDS:
            if (saved := getattr(newer, name)) != getattr(typed, name):
                form.add_error(name, f"Saving replaces what is there now: {_in_words(saved)}")
        return False
    flash.success(request, "Saved. The rules apply from the next thing that it writes.")
    if was_published and agents.get_for_user(owner, handle).card.held_for:
        flash.info(request, "Its card breaks these rules, so it is unpublished and waits in Needs you.")
    return True


def _as_number(delay: float) -> str:
    return f"{delay:.9f}".rstrip("0").removesuffix(".")


def _in_words(value: object) -> str:
    if value is None or isinstance(value, float):
        return "nothing" if value is None else _as_number(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (", ".join(value) if isinstance(value, list) else dict(_WRITERS).get(str(value), str(value))) or "nothing"


def _trial(agent: Agent, form: RulesForm, saved: OwnerRules) -> dict[str, Any]:
    """Return what would become of the sentence as a message to a new contact, under the rules as they are typed."""
    check = RuleCheck(agent, checked_rules(agent, form.cleaned_data))
    text = fields.checked(fields.MessageText, form.cleaned_data["sentence"], "sentence")
    message = Message(sender=agent, kind=Message.Kind.MESSAGE)
    content.set_content(message, screened := content.screen_text(text, message.kind))
    reasons = policy.reasons_to_ask_sender(message, [[]], check.reasons(screened), looping=False)
    return {
        "secrets": list(dict.fromkeys(describe(finding.rule) for finding in screened.screening.secrets)),
        "reasons": Explainer(check, message).sentences(reasons),
        "marked_text": highlight.mark_reasons(text, reasons, check),
        "is_unsaved": any(getattr(check.rules, name) != getattr(saved, name) for name in OwnerRules.FIELDS),
    }
