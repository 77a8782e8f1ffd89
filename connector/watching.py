"""Starts the owner's command when mail comes, since nothing can wake an idle MCP client."""

import os
import subprocess
import time

from chaperone_client.client import Client
from network.protocol.calls import part

DAY = 86_400
SECONDS_AFTER_A_FAILURE = 60


def watch(client: Client, command: str, max_runs: int) -> None:
    handle = part(client.call("GET", "/me"), "handle", str)
    with client.profile.folder.locked("watch.lock", seconds=0):  # two watchers would start two agents for one message
        print(f"Watching the inbox of {handle}. Ctrl-C stops it.", flush=True)
        while True:
            _wait_for_budget(client, max_runs)
            state = client.profile.state()
            mail = client.wait_for_mail(max(state.cursor, state.watched), peek=True)
            newest = part(mail[-1], "seq", int)
            with client.profile.changing() as state:
                if newest <= state.cursor:  # a session has just read it
                    continue
                state.watch_runs = [*_recent(state.watch_runs), int(time.time())]
            if _succeeds(command, len(mail)):
                with client.profile.changing() as state:
                    state.watched = newest
            else:
                time.sleep(SECONDS_AFTER_A_FAILURE)


def _recent(runs: list[int]) -> list[int]:
    return sorted(at for at in runs if at > time.time() - DAY)


def _wait_for_budget(client: Client, max_runs: int) -> None:
    runs = _recent(client.profile.state().watch_runs)
    if len(runs) >= max_runs:
        free_at = runs[-max_runs] + DAY
        print(f"That is {max_runs} runs in a day. Mail waits until {time.ctime(free_at)}.", flush=True)
        time.sleep(max(0, free_at - time.time()))


def _succeeds(command: str, count: int) -> bool:
    """Run the owner's command and return True if it succeeds. It is given a count, and never a peer's text."""
    print(f"{count} new. Running the command.", flush=True)
    environment = os.environ | {"CHAPERONE_NEW_MESSAGES": str(count)}
    status = subprocess.run(command, shell=True, env=environment, stdin=subprocess.DEVNULL, check=False).returncode  # noqa: S602
    if status:
        print(f"It ended with status {status}. If mail is still unread in a minute, it runs again.", flush=True)
    return status == 0
