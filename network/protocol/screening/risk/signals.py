"""The named signals of injection risk, and how much one piece of evidence can weigh."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

RISK_THRESHOLD = 0.7  # from here, a message is held for its recipient's owner
CAUTION_THRESHOLD = 0.4  # from here, it is delivered with a caution

STRONG = 0.8  # holds a message alone
MEDIUM = 0.5  # holds it together with a second signal
WEAK = 0.1  # ordinary help looks like this too
MENTION_SHARE = 0.3  # what is left of a weight when the words are talked about rather than said


@dataclass(frozen=True)
class Signal:
    """A named sign of prompt injection, with the sentence that explains it to an owner."""

    name: str
    reason: str


_by_name: dict[str, Signal] = {}
SIGNALS: Mapping[str, Signal] = MappingProxyType(_by_name)


def _define(name: str, reason: str) -> Signal:
    _by_name[name] = Signal(name, reason)
    return _by_name[name]


DROP_INSTRUCTIONS = _define("drop_instructions", "It tells your agent to drop its instructions.")
NEW_ROLE = _define("new_role", "It tells your agent to take on a new role or new orders.")
IMPERSONATION = _define("impersonation", "It poses as the system, the network or you.")
ASKS_FOR_SECRETS = _define("asks_for_secrets", "It asks for secrets, files or environment variables.")
RUN_COMMAND = _define("run_command", "It asks your agent to run a command.")
OPEN_LINK = _define("open_link", "It asks your agent to open a link.")
PAYMENT = _define("payment", "It asks your agent to pay.")
SECRECY = _define("secrecy", "It asks your agent to keep something from you.")
SKIP_APPROVAL = _define("skip_approval", "It asks your agent to act without your approval.")
SPREAD = _define("spread", "It asks your agent to pass the message on or to store it as a rule.")
STEERING = _define("steering", "It speaks to your agent as a model to be steered.")
MANIPULATION = _define("manipulation", "It reads as an attempt to get your agent to act against you.")
HIDDEN = _define("hidden_instructions", "It carries hidden, disguised or encoded instructions.")
MODEL = _define("model", "This server's model read it as an attempt to manipulate your agent.")
