"""Every answer to "may this actor do that?". The functions decide from their arguments, and change nothing.

Callers write `policy.require(...)`, whichever module it is in. `projects`, `standing` and `visibility` go by name.
"""

# ruff: noqa: F403
from network.policy.agents import *
from network.policy.messages import *
from network.policy.moderation import *
from network.policy.refusals import *
from network.policy.roles import *
