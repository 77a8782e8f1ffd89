"""The doctor's check of the links to other servers."""

from django.conf import settings
from django.utils import timezone
from django.utils.timesince import timesince

from chaperone.doctor.findings import Fault, Skipped
from chaperone.doctor.services import skip_without_database
from network.actions.federation import identity
from network.actions.federation.calls import Refused
from network.federation.client import CallFailed, Client
from network.models import Peer
from network.queries import peers

_CURE = "Mend what is named, or ask the other administrator to. `chaperone peers list` and the console say more."


def linked_servers() -> str:
    """Make one signed call to each peer, and store nothing of what it answers."""
    with skip_without_database():
        linked = {peer: peers.backlog(peer) for peer in peers.linked()}
    if not linked:
        raise Skipped("None, so this server calls no other.")
    problems = []
    for peer, (waiting, since) in linked.items():
        if problem := peer.get_hold_cause_display() if peer.state == Peer.State.HELD else _try(peer):
            backlog = f" Queued: {waiting}, the oldest for {timesince(since, timezone.now())}." if since else ""
            problems.append(f"{peer.host}: {problem}{backlog}")
    if problems:
        raise Fault("\n      ".join(problems), _CURE)
    return f"Links that answer: {len(linked)}. Queued for them: {sum(waiting for waiting, _ in linked.values())}."


def _try(peer: Peer) -> str:
    try:
        client = Client(peer.url, settings.ALLOW_PRIVATE_PEERS)
        refusal = client.call(identity.signer(), peer.public_key, f"/directory?since={2**53 - 1}").get("error")
    except CallFailed as failure:
        return str(failure)
    return str(Refused(str(refusal))) if refusal else ""
