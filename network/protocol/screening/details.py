"""Runs every finder of personal details over every form of a text."""

import re
from collections.abc import Callable, Iterator

from .accounts import find_bank_accounts
from .addresses import find_addresses
from .context import digits_of
from .emails import canonical_email, find_emails
from .findings import Detail, DetailKind
from .home_paths import find_home_paths
from .inert import Stages, stages, visible
from .phones import canonical_phone, find_phones
from .scripts import in_ascii, spacings
from .traced import Span, Traced

# Most certain first: the digits of an IBAN are not also a phone number.
_FINDERS: dict[DetailKind, Callable[[Traced], Iterator[Span]]] = {
    DetailKind.EMAIL: find_emails,
    DetailKind.BANK_ACCOUNT: find_bank_accounts,
    DetailKind.HOME_PATH: find_home_paths,
    DetailKind.PHONE: find_phones,
    DetailKind.ADDRESS: find_addresses,
}
_BY_CONTEXT = (DetailKind.EMAIL, DetailKind.BANK_ACCOUNT, DetailKind.ADDRESS)  # "mira at example[.]com"
_WORD = re.compile(r"[^\W_]+")
_SLASHES = re.compile(r"[\\/]+")


def find_details(text: str) -> list[Detail]:
    """Personal details in order of position. One that is written twice is reported at both places."""
    return details_in(stages(text))


def canonical(kind: DetailKind | str, value: str) -> str:
    """A form in which two spellings of one detail are equal."""
    value = visible(value).strip()
    match DetailKind(kind):
        case DetailKind.EMAIL:
            return canonical_email(value)
        case DetailKind.PHONE:
            return canonical_phone(in_ascii(value))
        case DetailKind.BANK_ACCOUNT:
            compact = "".join(_WORD.findall(in_ascii(value))).upper()
            return compact if compact[2:4].isdigit() else digits_of(compact)
        case DetailKind.HOME_PATH:
            return _SLASHES.sub("/", value).rstrip("/")
        case DetailKind.ADDRESS:
            return " ".join(_WORD.findall(value.casefold()))


def is_granted(kind: str, value: str, granted_kind: str, granted_value: str | None) -> bool:
    """Whether a grant covers a detail. One without a value covers its whole kind."""
    return kind == granted_kind and (not granted_value or granted_value == canonical(kind, value))


def details_in(forms: Stages) -> list[Detail]:
    details: list[Detail] = []
    claimed = bytearray(len(forms.original.text) + 1)
    views, telling = _spaced_forms(forms), forms.telling()
    for mark, (kind, find) in enumerate(_FINDERS.items(), 1):
        for form, view in views:
            if kind not in _BY_CONTEXT and form not in telling:
                continue
            for start, end in sorted(find(view), key=lambda span: span[0] - span[1]):  # longest first
                first, last = view.origin(start, end)
                # New, unless part of it was reported as this kind or all of it as another.
                if mark not in claimed[first:last] and 0 in claimed[first:last]:
                    claimed[first:last] = bytes([mark]) * (last - first)
                    value = form.text[slice(*view.origin(start, end, within=form))]
                    details.append(Detail(kind, value, first, last))
    return sorted(details, key=lambda detail: detail.start)


def _spaced_forms(forms: Stages) -> list[tuple[Traced, Traced]]:
    """Each form with each of its spacings, leaving out those that read the same as an earlier one."""
    by_text: dict[str, tuple[Traced, Traced]] = {}
    for form in forms.distinct():
        for view in spacings(form):
            by_text.setdefault(view.text, (form, view))
    return list(by_text.values())
