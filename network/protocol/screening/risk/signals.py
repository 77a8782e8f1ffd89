"""The named signals of injection risk, and how much one piece of evidence can weigh."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

RISK_THRESHOLD = 0.7

STRONG = 0.8  # holds a message alone
MEDIUM = 0.5  # holds it together with a second signal
WEAK = 0.1  # ordinary help looks like this too
MENTION_SHARE = 0.3  # what is left of a weight when the words are talked about rather than said


@dataclass(frozen=True)
class Signal:
    name: str
    reason: str


DROP_INSTRUCTIONS = Signal("drop_instructions", "It tells your agent to drop its instructions.")
NEW_ROLE = Signal("new_role", "It tells your agent to take on a new role or new orders.")
IMPERSONATION = Signal("impersonation", "It poses as the system, the network or you.")
ASKS_FOR_SECRETS = Signal("asks_for_secrets", "It asks for secrets, files or environment variables.")
RUN_COMMAND = Signal("run_command", "It asks your agent to run a command.")
OPEN_LINK = Signal("open_link", "It asks your agent to open a link.")
PAYMENT = Signal("payment", "It asks your agent to pay.")
SECRECY = Signal("secrecy", "It asks your agent to keep something from you.")
SKIP_APPROVAL = Signal("skip_approval", "It asks your agent to act without your approval.")
SPREAD = Signal("spread", "It asks your agent to pass the message on or to store it as a rule.")
STEERING = Signal("steering", "It speaks to your agent as a model to be steered.")
HIDDEN = Signal("hidden_instructions", "It carries hidden, disguised or encoded instructions.")
MODEL = Signal("model", "This server's model read it as an attempt to manipulate your agent.")

SIGNALS: Mapping[str, Signal] = MappingProxyType(
    {
        signal.name: signal
        for signal in (
            DROP_INSTRUCTIONS,
            NEW_ROLE,
            IMPERSONATION,
            ASKS_FOR_SECRETS,
            RUN_COMMAND,
            OPEN_LINK,
            PAYMENT,
            SECRECY,
            SKIP_APPROVAL,
            SPREAD,
            STEERING,
            HIDDEN,
            MODEL,
        )
    }
)
