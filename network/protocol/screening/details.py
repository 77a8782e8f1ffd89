"""Finding personal details, and comparing them with grants. docs/contributing.md says how to add a kind."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from .accounts import canonical_bank_account, find_bank_accounts
from .addresses import canonical_address, find_addresses
from .birth_dates import canonical_birth_date, find_birth_dates
from .characters import folded
from .emails import canonical_email, find_emails
from .findings import Detail, DetailKind
from .full_names import canonical_name, find_full_names
from .home_paths import canonical_home_path, find_home_paths
from .id_numbers import canonical_id_number, find_id_numbers
from .phones import canonical_phone, find_phones
from .profiles import canonical_profile, find_profiles, profile_value
from .scripts import spacings
from .stages import Stages, stages
from .traced import Span, Traced


class DetailRule(NamedTuple):
    """How one kind of personal detail is found, compared and described."""

    find: Callable[[Traced], Iterator[Span]]
    canonical: Callable[[str], str]  # makes two spellings of one value equal, for comparing with a grant
    label: str  # what `describe` returns
    by_context: bool = False  # it reads nearby words, so it needs the stripped form too: "mira at example[.]com"
    value: Callable[[str], str] = str  # makes the detail's value from the text of its span


# The first row that matches names the detail, so the digits of an IBAN are not also a phone number.
DETAIL_RULES = {
    DetailKind.PROFILE: DetailRule(
        find_profiles, canonical_profile, "a personal profile or handle", by_context=True, value=profile_value
    ),
    DetailKind.EMAIL: DetailRule(find_emails, canonical_email, "an email address", by_context=True),
    DetailKind.BANK_ACCOUNT: DetailRule(
        find_bank_accounts, canonical_bank_account, "a bank account number", by_context=True
    ),
    DetailKind.HOME_PATH: DetailRule(find_home_paths, canonical_home_path, "a path in someone's home folder"),
    DetailKind.BIRTH_DATE: DetailRule(find_birth_dates, canonical_birth_date, "a date of birth", by_context=True),
    DetailKind.ID_NUMBER: DetailRule(find_id_numbers, canonical_id_number, "an identity number", by_context=True),
    DetailKind.PHONE: DetailRule(find_phones, canonical_phone, "a phone number"),
    DetailKind.ADDRESS: DetailRule(find_addresses, canonical_address, "a postal address", by_context=True),
    DetailKind.NAME: DetailRule(find_full_names, canonical_name, "a person's full name", by_context=True),
}


def find_details(text: str) -> list[Detail]:
    """Return the personal details in order of position. A detail that is written twice is reported at both places."""
    return details_in(stages(text))


def canonical(kind: DetailKind | str, value: str) -> str:
    """Return the value in a form in which two spellings of one detail are equal."""
    return DETAIL_RULES[DetailKind(kind)].canonical(folded(value).strip())


def is_granted(kind: str, value: str, granted_kind: str, granted_value: str | None) -> bool:
    """Return True if a grant covers a detail. A grant without a value covers its whole kind."""
    return kind == granted_kind and (not granted_value or granted_value == canonical(kind, value))


def details_in(forms: Stages) -> list[Detail]:
    """Do the work of `find_details` for a caller that already has the text's stages."""
    details: list[Detail] = []
    claimed = bytearray(len(forms.original.text) + 1)
    views, minimal = _spaced_forms(forms), forms.minimal()
    for mark, (kind, rule) in enumerate(DETAIL_RULES.items(), 1):
        for form, view in views:
            if not rule.by_context and form not in minimal:
                continue
            for start, end in sorted(rule.find(view), key=lambda span: span[0] - span[1]):  # longest first
                first, last = view.origin(start, end)
                # New, unless part of it was reported as this kind or all of it as another.
                if mark not in claimed[first:last] and 0 in claimed[first:last]:
                    claimed[first:last] = bytes([mark]) * (last - first)
                    value = form.text[slice(*view.origin(start, end, within=form))]
                    details.append(Detail(kind, rule.value(value), first, last))
    return sorted(details, key=lambda detail: detail.start)


def _spaced_forms(forms: Stages) -> list[tuple[Traced, Traced]]:
    """Return each stage paired with each of its spacings, leaving out any whose text repeats an earlier one."""
    by_text: dict[str, tuple[Traced, Traced]] = {}
    for form in forms.distinct():
        for view in spacings(form):
            by_text.setdefault(view.text, (form, view))
    return list(by_text.values())
