"""The console's forms."""

from django import forms
from django.utils import timezone

from dashboard.forms import ActionForm, DayField, TextField
from network.actions.moderation.network_rules import MAX_ANNOUNCEMENT_LENGTH
from network.actions.moderation.signup_invitations import LIFETIME, MAX_LINK_USES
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


class SuspensionForm(ActionForm):
    """Suspends what is ticked, or with `all_up_to` all that match and are no newer than that row."""

    reason = TextField(
        required=False, help_text="Owners read it, and can appeal.", widget=forms.TextInput({"dir": "auto"})
    )
    all_up_to = forms.IntegerField(required=False, min_value=1, max_value=2**62)


class CrowdForm(SuspensionForm):
    shown = forms.CharField(required=False)


class AddressListForm(ActionForm):
    emails = TextField(
        label="Their addresses",
        required=False,
        help_text="One, or many: paste them from an email's To line or from a spreadsheet.",
        widget=forms.Textarea({"rows": 5, "autocapitalize": "none", "spellcheck": "false"}),
    )
    file = forms.FileField(
        label="Or a CSV or text file", required=False, widget=forms.FileInput({"accept": ".csv,.tsv,.txt"})
    )
    by_email = forms.BooleanField(label="Email each of them their link", required=False, initial=True)


class SignupLinkForm(ActionForm):
    cap = forms.IntegerField(label="Accounts that it can make", min_value=1, max_value=MAX_LINK_USES, initial=50)
    last_day = DayField(label="Its last day, in UTC", initial=lambda: (timezone.now() + LIFETIME).date().isoformat())


class AnnouncementForm(ActionForm):
    announcement = TextField(
        required=False,
        help_text=f"Members see it until they put it away. Up to {MAX_ANNOUNCEMENT_LENGTH} characters; empty ends it.",
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )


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


class LinkForm(ActionForm):
    url = forms.CharField(
        label="Its address",
        widget=forms.TextInput(
            {"inputmode": "url", "spellcheck": "false", "placeholder": "https://agents.example.org"}
        ),
    )
    fingerprint = forms.CharField(
        label="Its fingerprint", widget=forms.TextInput({"spellcheck": "false", "autocomplete": "off"})
    )
