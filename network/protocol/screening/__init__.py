"""Screening of all text that passes between agents. See docs/agents/screening.md.

`screen`, in verdict.py, takes these steps in order:

1. stages.py makes the forms of the text that the checks read. Two of them are delivered, and inert.py makes those:
   characters.py, then markup.py and roles.py, then links.py, then the limit on length.
2. disguises.py undoes encodings and spaced-out letters, and scripts.py adds spaces to scripts that have none.
3. risk/ scores the risk of prompt injection.
4. secrets.py runs the rules for secrets. To add a provider's keys, see providers.py.
5. details.py runs the rules for personal details, and says how to add a kind.

The checks read every form of step 1, since removing markup can join the halves of a key. A rule takes a "view": one
version of the text, as a `Traced` (traced.py), which maps positions back to what the sender wrote.
"""

from .characters import folded, visible
from .details import canonical, find_details, is_granted
from .findings import Detail, DetailKind, Finding
from .inert import make_inert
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
    "folded",
    "is_granted",
    "make_inert",
    "screen",
    "visible",
    "warm_up",
]
