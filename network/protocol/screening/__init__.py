"""One scanner and one normaliser for all text that passes between agents. See docs/screening.md."""

from .details import canonical, find_details, is_granted
from .findings import Detail, DetailKind, Finding
from .inert import make_inert, visible
from .names import find_names
from .risk import Risk, assess_risk
from .secrets import describe, find_secrets
from .verdict import Screening, screen, warm_up

__all__ = [
    "Detail",
    "DetailKind",
    "Finding",
    "Risk",
    "Screening",
    "assess_risk",
    "canonical",
    "describe",
    "find_details",
    "find_names",
    "find_secrets",
    "is_granted",
    "make_inert",
    "screen",
    "visible",
    "warm_up",
]
