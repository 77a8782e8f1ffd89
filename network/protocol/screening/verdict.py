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
from .inert import Alteration, alterations
from .lexicon import is_everyday
from .links import load_link_patterns
from .phones import load_phone_metadata
from .providers import SHAPES
from .risk.assessment import PHRASES, Risk, risk_in
from .secrets import secrets_in
from .stages import stages
from .traced import Traced


@dataclass(frozen=True)
class Screening:
    inert: str = field(repr=False)  # it may hold a secret, and a repr ends up in exception reports
    inert_with_links: str = field(repr=False)
    altered: list[Alteration]  # how `inert` differs from what was written: "links", "markup", both or neither
    secrets: list[Finding]
    details: list[Detail]
    risk: Risk
    commits: bool  # it reads as an acceptance, a promise, a booking or a waiver
    views: list[Traced] = field(repr=False, compare=False)  # the text with its disguises undone, for further checks


def screen(text: str, limit: int | None = None) -> Screening:
    """Return the inert text, secrets, personal details and risk of `text`.

    `limit` caps both inert texts, which defanging can make longer than the original. The whole text is checked.
    """
    forms = stages(text, limit)
    views = list(undisguised_views(forms.minimal()))
    judged = judged_forms(forms)
    return Screening(
        inert=forms.inert.text,
        inert_with_links=forms.inert_with_links.text,
        altered=alterations(text, forms.inert_with_links.text, forms.inert.text),
        secrets=secrets_in(forms, views),
        details=details_in(forms),
        risk=risk_in(forms, views, judged),
        commits=bool(commitments_in(judged)),
        views=views,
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
