"""Telling the address of an agent on a linked server, `@ada@example.org`, from the email address that it looks like."""

import re
from collections.abc import Callable, Collection

from network.protocol.fields import ADDRESS
from network.protocol.screening import Detail

_WRITTEN = re.compile(rf"(?<![\w@.+/-])@({ADDRESS.pattern})(?![\w@/]|[.:-]\w)", re.IGNORECASE | re.ASCII)


def without_agents(text: str, details: list[Detail], known: Callable[[set[str]], Collection[str]]) -> list[Detail]:
    """Return the details but those that are agents' addresses. `known` says which of some addresses are agents'."""
    if not (written := list(_WRITTEN.finditer(text)) if details else []):
        return details
    agents = known({match[1].lower() for match in written})
    spans = [match.span() for match in written if match[1].lower() in agents]
    return [each for each in details if not any(start <= each.start and each.end <= end for start, end in spans)]
