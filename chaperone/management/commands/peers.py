"""`chaperone peers` shows this server's key, and adds, lists, holds, resumes and removes links to other servers."""

import sys
from argparse import ArgumentParser
from typing import Any

from chaperone.management.base import OperatorCommand
from dashboard import link_health
from network.actions.federation import identity, links
from network.actors import Shell
from network.models import Peer
from network.queries import peers


class Command(OperatorCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("key", help="turn linking on, and print this server's fingerprint")
        actions.add_parser("new-key", help="replace this server's key with one that the old key signs")
        add = actions.add_parser("add", help="link a server, or confirm its new key")
        add.add_argument("url", metavar="URL")
        add.add_argument("--fingerprint", required=True, metavar="F", help="as its administrator gave it to you")
        actions.add_parser("list", help="show each link, with its health and backlog")
        for name, does in (("hold", "stop all traffic, and keep the mail"), ("resume", "end a hold")):
            actions.add_parser(name, help=does).add_argument("url", metavar="URL")
        remove = actions.add_parser("remove", help="end a link, and tell the owners whom that concerns")
        remove.add_argument("url", metavar="URL")
        remove.add_argument("--yes", action="store_true", help="do it, even if it cuts something")

    def handle(self, action: str, **options: Any) -> None:
        self.require_secret_key()  # the server's own key is stored encrypted
        if action in ("key", "new-key"):
            server = identity.turn_on(Shell()) if action == "key" else identity.replace_key(Shell())
            self.stdout.write(f"The fingerprint of this server's key is {server.fingerprint}")
        elif action == "add":
            peer = links.add(Shell(), options["url"], options["fingerprint"])
            own = identity.turn_on(Shell()).fingerprint
            self.stdout.write(f"Added {peer.url}. Mail crosses once its administrator has added this server too:")
            self.stdout.write(f"  chaperone peers add THIS_SERVERS_URL --fingerprint {own}")
        elif action == "list":
            self.stdout.write("\n".join(map(_describe, peers.linked())) or "No links. Start with: chaperone peers key")
        elif action == "remove":
            self._remove(links.named(options["url"]), is_confirmed=options["yes"])
        else:
            (links.hold if action == "hold" else links.resume)(Shell(), links.named(options["url"]))
            self.stdout.write(_describe(links.named(options["url"])))

    def _remove(self, peer: Peer, *, is_confirmed: bool) -> None:
        cut = links.what_ending_cuts(peer)
        self.stdout.write("\n".join(cut.as_sentences(peer.host)))
        if not is_confirmed and (cut.agents or cut.queued or cut.deals):
            sys.exit("chaperone: Nothing was changed. To end the link all the same, add --yes.")
        links.end(Shell(), peer)
        self.stdout.write(f"The link to {peer.host} has ended.")


def _describe(peer: Peer) -> str:
    health, (waiting, _) = link_health.of(peer), peers.backlog(peer)
    lines = [f"{peer.url}  {peer.fingerprint}  {health.label.text.lower()}  {waiting} queued  {health.reason}".strip()]
    lines += [
        f"  {fault.get_kind_display()}: {fault.count}, last on {fault.last_at:%Y-%m-%d %H:%M} UTC"
        for fault in peer.faults.all()
    ]
    return "\n".join(lines)
