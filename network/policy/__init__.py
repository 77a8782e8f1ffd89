"""The rules on who may do what. The functions decide from their arguments, and change nothing.

Callers write `policy.require(...)`, whichever module it is in. Import `owner_rules`, `projects`, `standing` and
`visibility` by name.
"""

# ruff: noqa: F403
from network.policy.agents import *
from network.policy.federation import *
from network.policy.messages import *
from network.policy.moderation import *
from network.policy.refusals import *
from network.policy.roles import *
