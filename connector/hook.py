"""Tells an agent what waits for it as a session starts. It prints counts, never text from a peer or the server."""

import json
import threading
from contextlib import suppress

from chaperone_client.profile import Profile
from chaperone_client.wire import Wire
from network.protocol.calls import part, peer_list

TIMEOUT_SECONDS = 2  # this leaves a second for Python to start
MOST_COUNTED = 99


def session_start(server: str | None, profile: str, *, as_json: bool) -> None:
    news: list[str] = []

    def look() -> None:
        with suppress(Exception):  # nothing here is worth disturbing a session for; `status` says what is wrong
            news.extend(_news(Profile(server, profile)))

    looking = threading.Thread(target=look, daemon=True)
    looking.start()
    looking.join(TIMEOUT_SECONDS)
    if news:
        text = " ".join(["Chaperone:", *news])
        print(json.dumps({"additional_context": text}) if as_json else text)


def _news(profile: Profile) -> list[str]:
    if (caller := profile.registered()) is None:
        return []
    wire, news = Wire(profile.server, TIMEOUT_SECONDS), []
    me = wire.request(*caller, "GET", "/me", {})
    if part(me, "agent_id", str) != caller[1]:
        return []
    query = {"since": profile.state().cursor, "limit": MOST_COUNTED + 1, "peek": True}
    page = wire.request(*caller, "GET", "/inbox", query)
    if unread := len(peer_list(page, "messages")):
        at_least = "at least " if page.get("more") and unread <= MOST_COUNTED else ""  # long messages end a page early
        news.append(f"{at_least}{_counted(unread, 'new message')}. Call chaperone_inbox.")
    if questions := part(part(me, "stats", dict), "needs_you_open", int):
        news.append(f"{_counted(questions, 'open question')} for your owner in the dashboard.")
    return news


def _counted(count: int, thing: str) -> str:
    return f"{count if count <= MOST_COUNTED else f'over {MOST_COUNTED}'} {thing}{'' if count == 1 else 's'}"
