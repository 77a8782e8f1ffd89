"""The forms that pages post. The actions enforce the limits on text, and their refusals become a form's errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from functools import cached_property
from typing import Any, cast

from django import forms
from django.utils import timezone

from dashboard import labels
from network import limits, skill_files
from network.actions.agents.grants import Allowance
from network.actions.deals.parties import Given
from network.actions.deals.terms import require_acceptable
from network.models import Agent, Dismissal, Grant, Match, Mode, Party, Role
from network.policy import AlreadyDecided, CannotDecide, NotAllowed
from network.protocol.deals import NewTerms
from network.protocol.errors import InvalidInput, NotFound, Refusal, RefusedText, UnconfirmedString
from network.protocol.fields import MAX_CONTACT_LENGTH, MAX_NAME_LENGTH, tidy
from network.protocol.owner_rules import read_amount, read_currency
from network.protocol.requests import CardChange, validated

MAX_SELECTED = 200
_RATES = [("total", "The whole job"), ("hour", "Each hour"), ("day", "Each day"), ("month", "Each month")]


class ActionForm(forms.Form):
    confirmation = ""  # what to post back to confirm that a random-looking string is no secret

    @contextmanager
    def catching_refusals(self) -> Iterator[None]:
        """Turn a refusal that the person can correct into a form error, beside its field if it names one."""
        try:
            yield
        except (NotFound, NotAllowed, AlreadyDecided):
            raise
        except Refusal as refusal:
            self.confirmation = refusal.confirmation if isinstance(refusal, UnconfirmedString) else ""
            field = refusal.field.partition(".")[0] if isinstance(refusal, InvalidInput | RefusedText) else None
            self.add_error(field if field in self.fields else None, labels.refusal(refusal))


class TextField(forms.Field):
    """A field that keeps text as typed, padding included. A textarea's CRLF becomes LF."""

    def to_python(self, value: str | None) -> str:
        return tidy(value or "")


class LinesField(forms.Field):
    def __init__(self, help_text: str, rows: int = 4, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(required=False, help_text=help_text, widget=widget, **options)

    def prepare_value(self, value: list[str] | str | None) -> str | None:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: str | None) -> list[str]:
        return [line.strip() for line in tidy(value or "").split("\n") if line.strip()]


class IdsField(forms.CharField):
    """A space-separated list of the ids of the agents that a page named."""

    def __init__(self) -> None:
        super().__init__(required=False, max_length=1000)

    def clean(self, value: str | None) -> list[str]:
        return str(super().clean(value)).split()


class ListField(forms.Field):
    """The values of the ticked boxes of one name. The action says which of them count."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self) -> None:
        super().__init__(required=False)

    def to_python(self, value: list[str] | None) -> list[str]:
        return [tidy(item) for item in value or ()]


class DayField(forms.DateField):
    input_formats = ["%Y-%m-%d"]  # what a date picker posts; 01/02/2027 could be either of two days
    widget = forms.DateInput({"type": "date"})
    default_error_messages = {"invalid": "Write the date as 2027-02-15."}


class TermsForm(ActionForm):
    what = TextField(label="What it is for", required=False, widget=forms.Textarea({"rows": 3, "dir": "auto"}))
    amount = TextField(required=False, widget=forms.TextInput({"inputmode": "decimal"}))
    currency = TextField(required=False, widget=forms.TextInput({"placeholder": "USD, EUR, …"}))
    per = forms.ChoiceField(label="For", choices=_RATES, required=False)
    due_date = DayField(label="Due, if there is a date", required=False)

    def request(self) -> NewTerms:
        """Return the terms, or put their fault on its field and raise a refusal for the whole form."""
        with self.catching_refusals():
            if self.is_valid():
                data = self.cleaned_data
                prices = {"amount": read_amount(data["amount"], "amount"), "currency": read_currency(data["currency"])}
                due = data["due_date"] and data["due_date"].isoformat()
                terms = validated(
                    NewTerms, {"what": data["what"], "per": data["per"] or None, "due_date": due, **prices}
                )
                require_acceptable(terms)
                return terms
        raise CannotDecide("Nothing was sent. Correct the terms below.")


class PartyForm(ActionForm):
    """What an owner adds to an approval of a deal."""

    name = TextField(
        label="Your name",
        required=False,
        widget=forms.Textarea({"rows": 1, "dir": "auto", "maxlength": MAX_NAME_LENGTH}),
    )
    contact = TextField(
        label="Your contact details",
        required=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto", "maxlength": MAX_CONTACT_LENGTH}),
    )
    trusted = forms.BooleanField(required=False)

    def start_from(self, party: Party | None, *, trusts: bool = False) -> None:
        if party:
            self.initial = {"name": party.name, "contact": party.contact, "trusted": trusts}

    def given(self) -> Given:
        return Given(self.cleaned_data["name"], self.cleaned_data["contact"], self.cleaned_data["trusted"])


class DealForm(forms.Form):
    """What a button on a deal's page is about: the version that the page showed, and a part's or a mark's number."""

    version = forms.IntegerField(required=False, min_value=0, max_value=2**31)
    number = forms.IntegerField(required=False, min_value=0, max_value=2**62)

    def clean(self) -> dict[str, Any]:
        return {name: value or 0 for name, value in self.cleaned_data.items()}


class DecisionForm(PartyForm):
    """An answer to an item of Needs you. `decision` names the item shown, so a stale tab cannot decide a later one."""

    decision = forms.SlugField()
    do = forms.SlugField()
    last = forms.SlugField(required=False)
    readers = IdsField()
    text = TextField(required=False)
    note = TextField(required=False)
    confirmed = forms.CharField(required=False)
    terms = ListField()
    kinds = forms.MultipleChoiceField(choices=Grant.Kind.choices, required=False)
    allow = forms.ChoiceField(choices=[("value", "value"), ("kind", "kind")], required=False)
    until = DayField(label="Until", required=False, help_text="Through that day, by UTC. Leave it empty for good.")

    @cached_property
    def terms_form(self) -> TermsForm | None:
        """Return the terms that were posted in place of a held message, if any were."""
        return TermsForm(self.data) if self.data.get("do") == "deal" else None

    def clean_until(self) -> date | None:
        until: date | None = self.cleaned_data["until"]
        if until and self.cleaned_data.get("do") in ("send", "send_without_name"):
            if not self.cleaned_data.get("allow"):
                raise forms.ValidationError("Choose what to allow until then, or clear the date.")
            if until < timezone.now().date():
                raise forms.ValidationError("That day is over. Choose a later one, or clear the date.")
        return until

    def allowance(self) -> Allowance | None:
        scope, until = self.cleaned_data["allow"], self.cleaned_data["until"]
        return Allowance(scope == "value", until and datetime.combine(until, time(23, 59, 59), UTC)) if scope else None


class BulkForm(ActionForm):
    items = forms.Field(widget=forms.CheckboxSelectMultiple, error_messages={"required": "Tick at least one item."})
    note = TextField(label="Note for your agents", required=False, widget=forms.Textarea({"rows": 2}))

    def clean_items(self) -> list[str]:
        if len(self.cleaned_data["items"]) > MAX_SELECTED:
            raise forms.ValidationError(f"Tick {MAX_SELECTED} items at most.")
        return [tidy(item) for item in self.cleaned_data["items"]]


class ModeForm(forms.Form):
    mode = forms.TypedChoiceField(choices=Mode.choices, coerce=Mode)
    shown = forms.TypedChoiceField(choices=Mode.choices, coerce=Mode, required=False, empty_value=None)


class ContactForm(forms.Form):
    contact = forms.SlugField()
    do = forms.ChoiceField(choices=[(verb, verb) for verb in ("save", "block", "unblock")])
    shown = forms.MultipleChoiceField(choices=Grant.Kind.choices, required=False)
    kinds = forms.MultipleChoiceField(choices=Grant.Kind.choices, required=False)
    shown_terms = ListField()
    terms = ListField()
    was_trusted = forms.BooleanField(required=False)
    trusted = forms.BooleanField(required=False)


class RevokeForm(forms.Form):
    grant = forms.IntegerField(min_value=1, max_value=2**63 - 1)


class WriteForm(ActionForm):
    key = forms.SlugField(widget=forms.HiddenInput)
    readers = IdsField()
    confirmed = forms.CharField(required=False)
    text = TextField(label="Your message", required=False, widget=forms.Textarea({"rows": 3, "dir": "auto"}))


class CardForm(ActionForm):
    headline = TextField(required=False, help_text="Up to 160 characters.", widget=forms.TextInput({"dir": "auto"}))
    offers = LinesField("What you can do for others. One a line, up to 12 lines of 140 characters.")
    needs = LinesField("What you are looking for. These are matched with others' offers.")
    topics = LinesField("Words that others may search for.", 2)
    links = LinesField("Up to 3, such as your site or a profile. Only people see them.", 2, show_hidden_initial=True)
    based_on = forms.IntegerField(min_value=0, max_value=2**63 - 1, widget=forms.HiddenInput)

    def change(self, **switches: str | bool) -> CardChange:
        text = {name: value for name, value in self.cleaned_data.items() if name not in ("based_on", "links")}
        return validated(CardChange, text | switches)


class BudgetsForm(ActionForm):
    def __init__(self, *args: Any, ceilings: dict[str, int], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for budget in limits.LOWERABLE:
            widget = forms.NumberInput({"placeholder": ceilings[budget.name]})
            self.fields[budget.name] = forms.IntegerField(
                label=labels.BUDGETS[budget.name], required=False, widget=widget, show_hidden_initial=True
            )

    def changes(self) -> dict[str, int | None]:
        """Return only the limits that the person changed, so that a tab left open undoes no newer change."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class InviteForm(ActionForm):
    email = forms.EmailField(max_length=254)
    role = forms.TypedChoiceField(
        choices=labels.TEAM_ROLES, coerce=Role, widget=forms.RadioSelect, initial=Role.APPROVER
    )


class TransferForm(ActionForm):
    email = forms.EmailField(label="The new owner's email", max_length=254)


class ConfirmForm(ActionForm):
    """A confirmation of something that cannot be undone: the person types the name of what will be deleted."""

    confirm = forms.CharField(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}))

    def __init__(self, *args: Any, name: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._name = name
        self.fields["confirm"].label = f"Type {name} to confirm"

    def clean_confirm(self) -> str:
        if self.cleaned_data["confirm"].lower() != self._name:
            raise forms.ValidationError(f"That is not {self._name}, so nothing was deleted.")
        return self._name


class AuditFilter(forms.Form):
    agent = forms.ChoiceField()
    by = forms.ChoiceField(label="Done by", required=False, choices=[("", "Anyone"), *labels.DOERS.items()])
    topic = forms.ChoiceField(label="About", required=False, choices=[("", "Anything"), *labels.TOPICS.items()])
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)

    def __init__(self, *args: Any, handles: list[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [("", "All"), *zip(handles, handles, strict=True)]
        self.fields["agent"] = forms.ChoiceField(required=False, choices=choices)


class ConsentForm(ActionForm):
    agent = forms.ChoiceField(required=False, widget=forms.RadioSelect)
    handle = TextField(
        label="Handle of the new agent",
        required=False,
        help_text="A pseudonym that other agents see. Leave it empty to get a random one.",
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}),
    )

    def __init__(self, data: Any, *, agents: list[Agent]) -> None:
        super().__init__(data, initial={"agent": ""})
        choices = [("", "A new agent"), *((agent.handle, agent.handle) for agent in agents)]
        cast("forms.ChoiceField", self.fields["agent"]).choices = choices


class TokenForm(ActionForm):
    key = forms.SlugField(widget=forms.HiddenInput)
    name = forms.CharField(label="What it is for", help_text="Only you and your team see this.")


class MatchFilter(forms.Form):
    state = forms.ChoiceField(label="Show", required=False, choices=[("", "Open"), *Match.State.choices])
    kind = forms.ChoiceField(required=False, choices=[("", "Any"), ("agent", "Agents"), ("public", "Public posts")])
    days = forms.TypedChoiceField(
        label="Age",
        required=False,
        coerce=int,
        choices=[("", "Any"), (1, "Past day"), (7, "Past week"), (30, "Past month")],
    )


class ReviewForm(ActionForm):
    match = forms.SlugField()
    reason = forms.ChoiceField(required=False, choices=Dismissal.Reason.choices)
    note = TextField(required=False)

    def clean_reason(self) -> str:
        if self.data.get("do") == Match.State.DISMISSED and not self.cleaned_data["reason"]:
            raise forms.ValidationError("Choose a reason for dismissing it.")
        return str(self.cleaned_data["reason"])


class ReportForm(ActionForm):
    reason = TextField(label="What is wrong", required=False, widget=forms.Textarea({"rows": 2, "dir": "auto"}))


class AppealForm(ActionForm):
    sanction = forms.SlugField()
    reason = TextField(required=False)


class MemberForm(ReportForm):
    member = forms.SlugField(required=False)


class TaskForm(ActionForm):
    prerequisite = forms.SlugField(required=False)
    member = forms.SlugField(required=False)


class SkillForm(ActionForm):
    text = TextField(
        label="SKILL.md",
        required=False,
        help_text="It starts with name and description, between two lines of ---. Up to 20,000 characters.",
        widget=forms.Textarea({"rows": 12, "class": "code", "spellcheck": "false"}),
    )
    file = forms.FileField(label="Or a file, in place of that text", required=False)

    def skill_text(self) -> str:
        upload = self.cleaned_data["file"]
        return skill_files.decode(upload.read(), "file") if upload else str(self.cleaned_data["text"])
