"""The shape of what pages post. Limits on text are the actions' to enforce, so their refusals join a form's errors."""

from django import forms

from dashboard import wording
from network.models import Grant, Mode
from network.protocol.errors import InvalidInput, Refusal, RefusedText
from network.protocol.fields import tidy


class TextField(forms.Field):
    """Keeps text as typed, padding included; a textarea's CRLF becomes LF."""

    def to_python(self, value: str | None) -> str:
        return tidy(value or "")


class DecisionForm(forms.Form):
    """`decision` names the hold that was on the page, so a stale tab can never decide a later one."""

    decision = forms.SlugField()
    do = forms.SlugField()
    last = forms.SlugField(required=False)
    text = TextField(required=False)
    note = TextField(required=False)

    def add_refusal(self, refusal: Refusal) -> None:
        field = refusal.field if isinstance(refusal, InvalidInput | RefusedText) else None
        self.add_error(field, wording.refusal(refusal))


class ModeForm(forms.Form):
    mode = forms.TypedChoiceField(choices=Mode.choices, coerce=Mode)


class ContactForm(forms.Form):
    contact = forms.SlugField()
    do = forms.ChoiceField(choices=[(verb, verb) for verb in ("save", "block", "unblock")])
    shown = forms.MultipleChoiceField(choices=Grant.Kind.choices, required=False)
    kinds = forms.MultipleChoiceField(choices=Grant.Kind.choices, required=False)
