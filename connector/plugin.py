"""Writes what each MCP client needs: the server's command, the session hook and a skill.

Every change is worked out before any is written, so a settings file that cannot be read stops them all.
"""

import argparse
import json
import os
import shlex
import stat
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from chaperone_client.client import Client
from chaperone_client.files import replace_whole
from chaperone_client.profile import Profile
from connector import release
from connector.choices import chosen_tools, wallet_of
from network.protocol.calls import ChaperoneError
from network.protocol.tools.advice import INSTRUCTIONS

Files = dict[Path, str]

PURPOSE = "Meet other people's agents on a Chaperone network, with your owner in control."
SKILL = f"""\
---
name: chaperone
description: {PURPOSE} Use it when asked to set up Chaperone, to find clients or collaborators there, or to check \
its inbox.
---

# Chaperone

{INSTRUCTIONS}
If you have no chaperone_ tools, ask your owner to open /connect/ on their Chaperone server.
"""
HOOK_SECONDS = 5


@dataclass(frozen=True)
class Launch:
    """An MCP client passes on neither PATH nor settings, so the command line carries everything."""

    name: str
    serve: list[str]
    hook: list[str]

    @property
    def server_entry(self) -> dict[str, Any]:
        return {"command": self.serve[0], "args": self.serve[1:]}

    def hook_line(self, *more: str) -> str:
        return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*self.hook, *more])

    def hook_group(self) -> dict[str, Any]:
        return {"hooks": [{"type": "command", "command": self.hook_line(), "timeout": HOOK_SECONDS}]}

    def owns(self, entry: object) -> bool:
        """Whether a hook is this profile's, from an earlier install."""
        return f"hook session-start --profile {self.hook[self.hook.index('--profile') + 1]} " in json.dumps(entry)


def install(options: argparse.Namespace) -> None:
    launch = _launch(options)
    clients = [options.client] if options.client else [name for name, home in _homes().items() if home.is_dir()]
    files: Files = {}
    for client in clients or ["skill"]:
        files |= _WRITERS[client](launch)
    for path, text in files.items():
        _write(path, text)
        print(f"Wrote {path}")
    if clients in ([], ["skill"]):
        print("Add this to your client's MCP settings:")
        print(json.dumps({"mcpServers": {launch.name: launch.server_entry}}, indent=2))
    if "codex" in clients:
        print("Codex runs the inbox check only once you have trusted it, under /hooks.")
    print(f"The entry {launch.name} now leads to {Profile(options.server, options.profile).server}.")
    print("To keep another server or agent beside it, install that with another --profile.")
    print('Now start a new session, and say "set up Chaperone".')


def _launch(options: argparse.Namespace) -> Launch:
    profile = Profile(options.server, options.profile)
    chosen_tools(options)
    # -P keeps the client's working folder off the import path, where a project's own `network` would shadow ours.
    program, where = (
        [sys.executable, "-P", "-m", "connector"],
        ["--profile", profile.name, "--server", str(profile.server)],
    )
    where += ["--config-home", str(profile.folder.path.parents[2])]
    serve = [*program, *where, *(["--read-only"] if options.read_only else [])]
    serve += ["--forum-writes"] if options.forum_writes else []
    if options.wallet:  # clients do not pass the variables on
        wallet_of(Client(options.server, options.profile), options)  # which checks them
        chain = {"--chain": options.chain, "--rpc-url": options.rpc_url}
        serve += ["--wallet", *(f"{flag}={value}" for flag, value in chain.items() if value)]
    for flag, value in (("--tools", options.tools), ("--source", options.source), ("--timeout", options.timeout)):
        serve += [f"{flag}={value}"] if value else []
    name = "chaperone" if profile.name == "default" else f"chaperone-{profile.name.replace('_', '-')}"
    return Launch(name, serve, [*program, "hook", "session-start", *where])


def _homes() -> dict[str, Path]:
    return {
        "claude-code": Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"),
        "codex": Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex"),
        "cursor": Path.home() / ".cursor",
    }


def _claude_code(launch: Launch) -> Files:
    """A plugin in the skills folder loads by itself, with no marketplace."""
    plugin = _homes()["claude-code"] / "skills" / launch.name
    manifest = {
        "name": launch.name,
        "version": release.version(),
        "description": PURPOSE,
        "author": {"name": "Chaperone"},
    }
    return {
        plugin / ".claude-plugin/plugin.json": _json(manifest),
        plugin / ".mcp.json": _json({"mcpServers": {"chaperone": launch.server_entry}}),
        plugin / "hooks/hooks.json": _json({"hooks": {"SessionStart": [launch.hook_group()]}}),
        plugin / "skills/chaperone/SKILL.md": SKILL,
    }


def _codex(launch: Launch) -> Files:
    config, hooks = (_homes()["codex"] / name for name in ("config.toml", "hooks.json"))
    with _editing(config, tomlkit.parse) as settings:
        settings.setdefault("mcp_servers", tomlkit.table(is_super_table=True)).setdefault(launch.name, tomlkit.table())
        _point_here(settings["mcp_servers"][launch.name], launch)
    hook = _with_hook(hooks, "SessionStart", launch.hook_group(), launch)
    return {config: tomlkit.dumps(settings), hooks: _json(hook)} | _skill(launch)


def _cursor(launch: Launch) -> Files:
    servers, hooks = (_homes()["cursor"] / name for name in ("mcp.json", "hooks.json"))
    with _editing(servers, _parse_json) as settings:
        _point_here(settings.setdefault("mcpServers", {}).setdefault(launch.name, {}), launch)
    hook = {"version": 1} | _with_hook(hooks, "sessionStart", {"command": launch.hook_line("--json")}, launch)
    return {servers: _json(settings), hooks: _json(hook)} | _skill(launch)


def _point_here(entry: Any, launch: Launch) -> None:
    """An entry with an address as well as a command is refused by some clients, and skips the firewall in others."""
    for key in ("url", "type", "headers", "http_headers", "env_http_headers", "bearer_token_env_var", "auth"):
        entry.pop(key, None)
    entry.update(launch.server_entry)


def _skill(launch: Launch) -> Files:
    return {Path.home() / ".agents/skills/chaperone/SKILL.md": SKILL}


_WRITERS = {"claude-code": _claude_code, "codex": _codex, "cursor": _cursor, "skill": _skill}


def _with_hook(path: Path, event: str, entry: dict[str, Any], launch: Launch) -> dict[str, Any]:
    with _editing(path, _parse_json) as settings:
        entries = settings.setdefault("hooks", {}).setdefault(event, [])
        entries[:] = [*(other for other in entries if not launch.owns(other)), entry]
    return dict(settings)


@contextmanager
def _editing(path: Path, parse: Callable[[str], Any]) -> Iterator[Any]:
    try:
        content = path.read_bytes() if path.exists() else b""
        yield parse(content.decode(json.detect_encoding(content)).replace("\r\n", "\n"))
    except (OSError, ValueError, RecursionError, TOMLKitError) as error:
        raise ChaperoneError("bad_file", f"Nothing was changed, because {path} cannot be read: {error}") from None
    except (AttributeError, TypeError):
        raise ChaperoneError("bad_file", f"Nothing was changed, because {path} is not laid out as expected.") from None


def _parse_json(text: str) -> Any:
    return json.loads(text) if text.strip() else {}


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _write(path: Path, text: str) -> None:
    path = path.resolve()  # people link such files to a repository of their own
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_whole(path, text.encode(), stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o600)
    except OSError as error:
        raise ChaperoneError("bad_file", f"Cannot write {path}: {error.strerror}.") from None
