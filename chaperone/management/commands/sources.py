"""`chaperone sources` adds, lists, polls, switches and removes the sources of public posts."""

import sys
from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from chaperone.management.base import OperatorCommand
from network.actions.discovery import sources
from network.actions.maintenance import periodic
from network.actors import Shell
from network.models import Source
from network.queries import external_posts
from network.sources import KINDS


class Command(OperatorCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="turn a source on, accepting its terms")
        add.add_argument("kind", metavar="KIND", help="hn, rss, github or mastodon")
        add.add_argument("url", metavar="URL", nargs="?", default="", help="a feed, a tag, or another API's address")
        add.add_argument("--with-token", action="store_true", help="read an access token from standard input")
        actions.add_parser("list", help="show each source, with its last success or error")
        actions.add_parser("poll", help="read them all now, and match what is new")
        for name, does in (("on", "read it again"), ("off", "stop reading it"), ("remove", "drop it and its posts")):
            actions.add_parser(name, help=does).add_argument("id", metavar="ID")

    def handle(self, action: str, **options: Any) -> None:
        self.require_secret_key()  # sources are stored encrypted
        if action == "add":
            self._add(options["kind"], options["url"], token=sys.stdin.read(10_000) if options["with_token"] else "")
        elif action == "poll":
            self._poll()
        elif action == "list":
            listing = "\n".join(map(_describe, external_posts.sources()))
            self.stdout.write(listing or "No sources. Try: chaperone sources add hn")
        elif not external_posts.sources().filter(public_id=(source_id := options["id"].strip())).exists():
            sys.exit("chaperone: No source has that id. `chaperone sources list` shows them.")
        elif action == "remove":
            sources.remove(Shell(), source_id)
        else:
            sources.switch(Shell(), source_id, on=action == "on")

    def _add(self, kind: str, url: str, token: str) -> None:
        source = sources.add(Shell(), kind, url, token)
        self.stdout.write(f"{_describe(source)}\n{KINDS[source.kind].terms} {KINDS[source.kind].terms_url}".strip())
        self.stdout.write("A running server reads it within a minute; `chaperone sources poll` does so now.")

    def _poll(self) -> None:
        """Read each source that is on. Exit with status 1 only if all fail, since one failure stops no other source."""
        failed = []
        for source in external_posts.sources().filter(is_on=True):
            new = sources.poll(source.pk)
            source.refresh_from_db()
            if new is not None:
                outcome = f"failed. {source.error}" if source.failures else f"{new} new"
            elif source.barred_until > timezone.now():
                outcome = f"it asks to be left until {source.barred_until:%H:%M} UTC"
            else:
                outcome = "it is being read already"
            failed.append(new is not None and source.failures > 0)
            self.stdout.write(f"{source.kind} {source.url}: {outcome}")
            self.stdout.flush()
        periodic.match_what_is_due()
        if not failed:
            self.stdout.write("No source is on. Try: chaperone sources add hn")
        elif all(failed):
            sys.exit(1)


def _describe(source: Source) -> str:
    state = f"last read {source.succeeded_at:%Y-%m-%d %H:%M} UTC" if source.succeeded_at else "not read yet"
    failure = f"; failing: {source.error}" if source.failures else ""
    return f"{source.public_id}  {'on ' if source.is_on else 'off'}  {source.kind}  {source.url}  {state}{failure}"
