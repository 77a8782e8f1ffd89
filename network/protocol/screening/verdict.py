"""The `screen` function, which runs every check and normalises the text only once."""

from dataclasses import dataclass, field

from .addresses import FORMS
from .classifier import judged_forms
from .commitments import commitments_in
from .deferred import compile_deferred_patterns
from .details import details_in
from .disguises import undisguised_views
from .findings import Detail, Finding
from .id_numbers import load_checksums
from .inert import stages
from .lexicon import is_everyday
from .links import load_link_patterns
from .phones import load_phone_metadata
from .providers import SHAPES
from .risk.assessment import PHRASES, Risk, risk_in
from .secrets import secrets_in
from .traced import Traced


@dataclass(frozen=True)
class Screening:
    inert: str = field(repr=False)  # it may hold a secret, and a repr ends up in exception reports
    secrets: list[Finding]
    details: list[Detail]
    risk: Risk
    commits: bool  # it reads as an acceptance, a promise, a booking or a waiver
    views: list[Traced] = field(repr=False, compare=False)  # the text with its disguises undone, for further checks


def screen(text: str, limit: int = 16000) -> Screening:
    """Return the inert text, secrets, personal details and risk of `text`.

    `limit` caps the inert text, which NFKC and `[.]` can make longer than the original. The whole text is checked.
    """
    forms = stages(text, limit)
    views = list(undisguised_views(forms.minimal()))
    judged = judged_forms(forms)
    risk = risk_in(text, forms.cleaned, forms.inert.text, views, judged)
    return Screening(
        forms.inert.text, secrets_in(forms, views), details_in(forms), risk, bool(commitments_in(judged)), views
    )


def warm_up() -> None:
    """Load and compile what the first messages would otherwise wait for. Call it once, as a process starts."""
    screen("See https://example.com/work")  # the suffix list and the word list
    is_everyday("word")
    load_link_patterns()
    load_phone_metadata()
    load_checksums()
    compile_deferred_patterns()
    for compiled_on_first_use in (SHAPES, FORMS, PHRASES):
        _ = [rule.pattern for rule in compiled_on_first_use]
