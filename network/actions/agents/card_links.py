"""The links on a card. Only its owner can set them, and only people are shown them, so a profile's is allowed."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from network import events, policy
from network.actions.agents.locking import changing_agent
from network.actors import OwnerActor
from network.models import Action, Card
from network.policy import Ability, Permission
from network.protocol import texts
from network.protocol.errors import InvalidInput

MAX_LINKS, MAX_LENGTH = 3, 200


def checked(typed: Sequence[str]) -> list[str]:
    """Return the links as whole web addresses, or refuse. People leave out the scheme, and it is then https."""
    links = list(dict.fromkeys(link if "://" in link else f"https://{link}" for link in typed))
    if len(links) > MAX_LINKS:
        raise InvalidInput("links", f"it should be up to {MAX_LINKS} links, one a line")
    for number, link in enumerate(links, 1):
        if len(link) > MAX_LENGTH or not _is_web_address(link):
            raise InvalidInput("links", f"link {number} should be a web address of up to {MAX_LENGTH} characters")
    texts.refuse_secrets({"links": "\n".join(links)})
    return links


def save(owner: OwnerActor, handle: str, typed: Sequence[str]) -> None:
    links = checked(typed)
    with changing_agent(owner, handle, Permission.OWN) as agent:
        policy.require(agent, Ability.SEND_AS_OWNER)
        if links != agent.card.links:
            Card.objects.filter(agent=agent).update(links=links)
            events.record(agent, Action.CARD_CHANGED, by=owner, visibility=agent.card.visibility)


def _is_web_address(link: str) -> bool:
    try:
        URLValidator(["http", "https"])(link)
    except ValidationError:
        return False
    return link.isprintable() and "@" not in urlsplit(link).netloc  # a user name can pass for the host
