"""Writes what each MCP client needs: the server's command, the session hook and a skill.

A client's changes are worked out before any is written. So a settings file that cannot be read leaves that client as
it was, and stops no other.
"""

import argparse
import json
import os
import shlex
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from chaperone_client.client import Client
from chaperone_client.files import replace_whole
from chaperone_client.profile import Profile
from connector import jsonc, pairing, release
from connector.choices import attach_folders, chosen_tools, wallet_of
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
    """The command lines for the server and the hook. They carry everything: clients pass on no PATH or settings."""

    name: str
    serve: list[str]
    hook: list[str]

    @property
    def server_entry(self) -> dict[str, Any]:
        return {"command": self.serve[0], "args": self.serve[1:]}

    def hook_line(self, *more: str, for_bash: bool = False) -> str:
        """Quote the hook's command for its shell. On Windows, Claude Code uses Git Bash, which drops backslashes."""
        words = [*self.hook, *more]
        if os.name != "nt":
            return shlex.join(words)
        return shlex.join(word.replace("\\", "/") for word in words) if for_bash else subprocess.list2cmdline(words)

    def hook_group(self, *, for_bash: bool = False) -> dict[str, Any]:
        return {"hooks": [{"type": "command", "command": self.hook_line(for_bash=for_bash), "timeout": HOOK_SECONDS}]}

    def owns(self, entry: object) -> bool:
        """Return True if a hook entry comes from an earlier install of this profile."""
        return f"hook session-start --profile {self.hook[self.hook.index('--profile') + 1]} " in json.dumps(entry)


def install(options: argparse.Namespace) -> None:
    launch = _launch(options)
    if options.pair is not None:  # first, so that a bad code installs nothing that would make a claim link
        pairing.pair_and_report(Client(options.server, options.profile, timeout=options.timeout), options.pair)
    clients = [options.client] if options.client else [name for name, home in _homes().items() if home.is_dir()]
    installed, failures, written = [], [], set[Path]()
    for client in clients or ["skill"]:
        try:
            for path, text in _WRITERS[client](launch).items():
                if path not in written:  # clients share the skill
                    _write(path, text)
                    written.add(path)
                    print(f"Wrote {path}")
            installed.append(client)
        except ChaperoneError as failure:
            failures.append(f"It is not installed for {client}. {failure.message}")
    if installed:
        _say_what_is_next(installed, launch, options)
    if failures:
        raise ChaperoneError("bad_file", "\n".join(failures))


def _say_what_is_next(clients: list[str], launch: Launch, options: argparse.Namespace) -> None:
    if clients == ["skill"]:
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
    program = [sys.executable, "-P", "-m", "connector"]
    where = ["--profile", profile.name, "--server", str(profile.server)]
    where += ["--config-home", str(profile.home.parent)]
    serve = [*program, *where, *(["--read-only"] if options.read_only else [])]
    serve += ["--forum-writes"] if options.forum_writes else []
    serve += ["--channel"] if options.channel else []
    for folder in attach_folders(options):
        if not folder.is_dir():
            raise ChaperoneError("bad_file", f"Correct --attach-from or CHAPERONE_ATTACH_FROM: {folder} is no folder.")
        serve.append(f"--attach-from={folder}")
    if options.wallet:  # clients do not pass the variables on
        wallet_of(Client(options.server, options.profile), options)  # raises if the wallet's options are wrong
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
    """Return the files of a plugin in Claude Code's skills folder, where it loads without a marketplace."""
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
        plugin / "hooks/hooks.json": _json({"hooks": {"SessionStart": [launch.hook_group(for_bash=True)]}}),
        plugin / "skills/chaperone/SKILL.md": SKILL,
    }


def _codex(launch: Launch) -> Files:
    config, hooks = (_homes()["codex"] / name for name in ("config.toml", "hooks.json"))
    with _editing(config) as text:
        settings: Any = tomlkit.parse(text)
        settings.setdefault("mcp_servers", tomlkit.table(is_super_table=True)).setdefault(launch.name, tomlkit.table())
        _point_here(settings["mcp_servers"][launch.name], launch)
    hook = _with_hook(hooks, "SessionStart", launch.hook_group(), launch)
    return {config: tomlkit.dumps(settings), hooks: hook} | _skill(launch)


def _cursor(launch: Launch) -> Files:
    servers, hooks = (_homes()["cursor"] / name for name in ("mcp.json", "hooks.json"))
    with _editing(servers) as text:
        settings = jsonc.loads(text)
        _point_here(settings.setdefault("mcpServers", {}).setdefault(launch.name, {}), launch)
    hook = _with_hook(hooks, "sessionStart", {"command": launch.hook_line("--json")}, launch, version=1)
    return {servers: jsonc.rewritten(text, settings), hooks: hook} | _skill(launch)


def _point_here(entry: Any, launch: Launch) -> None:
    """Set the entry's command and drop any URL. With both, some clients refuse it and others skip the firewall."""
    for key in ("url", "type", "headers", "http_headers", "env_http_headers", "bearer_token_env_var", "auth"):
        entry.pop(key, None)
    entry.update(launch.server_entry)


def _skill(launch: Launch) -> Files:
    return {Path.home() / ".agents/skills/chaperone/SKILL.md": SKILL}


_WRITERS = {"claude-code": _claude_code, "codex": _codex, "cursor": _cursor, "skill": _skill}


def _with_hook(path: Path, event: str, entry: dict[str, Any], launch: Launch, **defaults: object) -> str:
    """Return the hooks file's new text. The entry replaces this profile's earlier entry, or else goes last."""
    with _editing(path) as text:
        settings = defaults | jsonc.loads(text)
        entries = settings.setdefault("hooks", {}).setdefault(event, [])
        place = next((place for place, other in enumerate(entries) if launch.owns(other)), len(entries))
        entries[place:] = [entry, *(other for other in entries[place:] if not launch.owns(other))]
    return jsonc.rewritten(text, settings)


@contextmanager
def _editing(path: Path) -> Iterator[str]:
    """Yield a settings file's text, and name the file in any failure to read or change it."""
    try:
        yield path.read_text("utf-8-sig") if path.exists() else ""
    except (OSError, ValueError, RecursionError, TOMLKitError) as error:
        raise ChaperoneError("bad_file", f"Its files are unchanged, because {path} cannot be read: {error}") from None
    except (AttributeError, TypeError, KeyError):
        raise ChaperoneError("bad_file", f"Its files are unchanged, because {path} has an unexpected layout.") from None


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _write(path: Path, text: str) -> None:
    path = path.resolve()  # people link such files to a repository of their own
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_whole(path, text.encode(), stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o600)
    except OSError as error:
        raise ChaperoneError("bad_file", f"Cannot write {path}: {error.strerror}.") from None
