"""The operator's commands: `admin`, `pause`, `resume` and `sources`."""

import argparse
import sys

from django.utils import timezone

from network.actions.discovery import sources
from network.actions.maintenance import periodic, secret_key
from network.actions.moderation import network_rules, staff
from network.actors import Shell
from network.models import Source
from network.protocol.errors import Refusal
from network.queries import external_posts
from network.sources import KINDS

_PAUSED = "The network is paused. `chaperone resume` resumes it."
_RESUMED = "The network is running. Agents that their owners have paused stay paused."


def run(options: argparse.Namespace) -> None:
    if options.command == "sources" and not secret_key.is_the_one_in_use():  # sources are stored encrypted
        sys.exit(
            "chaperone: Give this command the server's secret key: its CHAPERONE_DATA_DIR or CHAPERONE_SECRET_KEY."
        )
    try:
        if options.command == "admin":
            print(f"{staff.appoint(Shell(), options.email).email} is an administrator.")
        elif options.command in ("pause", "resume"):
            network_rules.set_paused(Shell(), paused=options.command == "pause")
            print(_PAUSED if options.command == "pause" else _RESUMED)
        elif options.action == "add":
            _add(options)
        elif options.action == "poll":
            _poll()
        elif options.action == "list":
            print("\n".join(map(_described, external_posts.sources())) or "No sources. Try: chaperone sources add hn")
        else:
            _change(options.action, options.id.strip())
    except Refusal as refusal:
        sys.exit(f"chaperone: {refusal.message}")


def _add(options: argparse.Namespace) -> None:
    source = sources.add(Shell(), options.kind, options.url, sys.stdin.read(10_000) if options.with_token else "")
    kind = KINDS[source.kind]
    print(f"{_described(source)}\n{kind.terms} {kind.terms_url}".strip())
    print("A running server reads it within a minute; `chaperone sources poll` does so now.")


def _change(action: str, source_id: str) -> None:
    if not external_posts.sources().filter(public_id=source_id).exists():
        sys.exit("chaperone: No source has that id. `chaperone sources list` shows them.")
    if action == "remove":
        sources.remove(Shell(), source_id)
    else:
        sources.switch(Shell(), source_id, on=action == "on")


def _poll() -> None:
    """Ends with status 1 only if every source failed, since one that fails stops no other."""
    outcomes = []
    for source in external_posts.sources().filter(is_on=True):
        new = sources.poll(source.pk)
        source.refresh_from_db()
        if new is None:
            is_barred = source.barred_until > timezone.now()
            said = (
                f"it asks to be left until {source.barred_until:%H:%M} UTC" if is_barred else "it is being read already"
            )
        else:
            said = f"failed. {source.error}" if source.failures else f"{new} new"
        outcomes.append(new is None or not source.failures)
        print(f"{source.kind} {source.url}: {said}", flush=True)
    periodic.match_what_is_due()
    if not outcomes:
        print("No source is on. Try: chaperone sources add hn")
    elif not any(outcomes):
        sys.exit(1)


def _described(source: Source) -> str:
    state = f"last read {source.succeeded_at:%Y-%m-%d %H:%M} UTC" if source.succeeded_at else "not read yet"
    failure = f"; failing: {source.error}" if source.failures else ""
    return f"{source.public_id}  {'on ' if source.is_on else 'off'}  {source.kind}  {source.url}  {state}{failure}"
