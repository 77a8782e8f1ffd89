"""The console's forms."""

from django import forms

from dashboard.forms import ActionForm, TextField
from network.models import NetworkRules, User

LENGTHS = [("", "Until it is lifted"), (1, "1 day"), (7, "7 days"), (30, "30 days")]


class DecisionForm(ActionForm):
    """A moderator's decision on a case. `subject` is an id, since a handle can be reused while the page is open."""

    subject = forms.SlugField()
    last_decision = forms.IntegerField(min_value=0, max_value=2**62)
    last_report = forms.IntegerField(min_value=0, max_value=2**62)
    about = forms.SlugField(required=False)
    reason = TextField(
        required=False,
        help_text="The owner reads the reason for a sanction or an appeal's outcome. A note stays with the staff.",
        widget=forms.Textarea({"rows": 3, "dir": "auto", "data-key": "r"}),
    )
    days = forms.TypedChoiceField(label="For", required=False, coerce=int, empty_value=None, choices=LENGTHS)


class MembershipForm(ActionForm):
    sign_up = forms.ChoiceField(choices=NetworkRules.SignUp.choices, widget=forms.RadioSelect)
    domains = TextField(required=False, help_text="Such as example.org, separated by commas. Subdomains do not count.")
    claim_first = forms.BooleanField(label="Agents must be claimed before they publish or write", required=False)
    agents_per_owner = forms.IntegerField(label="Agents that one person may own", min_value=1, max_value=1000)
    abandoned_days = forms.IntegerField(
        label="Days until an unclaimed agent that has stopped coming is hidden", min_value=1, max_value=3650
    )


class SignupInvitationForm(ActionForm):
    email = forms.EmailField(label="Their email", max_length=254)


class StaffForm(ActionForm):
    email = forms.EmailField(label="Their account's email", max_length=254)
    role = forms.ChoiceField(choices=User.Staff.choices, required=False, initial="moderator", widget=forms.RadioSelect)


class LegalForm(ActionForm):
    text = TextField(
        required=False,
        help_text="Plain text, with a blank line between paragraphs. A line that starts with # is a heading.",
        widget=forms.Textarea({"rows": 12, "dir": "auto"}),
    )


class SourceForm(ActionForm):
    url = forms.CharField(
        label="Address", required=False, widget=forms.TextInput({"inputmode": "url", "spellcheck": "false"})
    )
    token = forms.CharField(
        label="Access token, if it needs one", required=False, widget=forms.PasswordInput({"autocomplete": "off"})
    )
