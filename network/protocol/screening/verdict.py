"""Every check at once, over one normalisation of the text."""

from dataclasses import dataclass, field

from .details import details_in
from .findings import Detail, Finding
from .inert import stages
from .risk import Risk, assess_risk
from .secrets import secrets_in


@dataclass(frozen=True)
class Screening:
    inert: str = field(repr=False)  # it may hold a secret, and a repr ends up in exception reports
    secrets: list[Finding]
    details: list[Detail]
    risk: Risk


def screen(text: str, limit: int = 16000) -> Screening:
    """`limit` caps the inert text, which NFKC and `[.]` can make longer than the original. All of it is checked."""
    forms = stages(text, limit)
    inert = forms.inert.text
    return Screening(inert, secrets_in(forms), details_in(forms), assess_risk(text, inert))
