"""The files that this machine keeps about one agent on one server. Several sessions may share them."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from nacl.signing import SigningKey
from platformdirs import user_config_path

from chaperone_client import identity
from chaperone_client.address import Address
from chaperone_client.files import PrivateFolder, damaged
from network.protocol.calls import ChaperoneError

IDENTITY, STATE, LOG = "identity.json", "state.json", "firewall.log"
WALLET_KEY = "wallet-key.json"
LOG_LINES = 1000

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


@dataclass
class State:
    v: int = 1
    agent_id: str = ""
    cursor: int = 0
    unsettled: dict[str, Any] = field(default_factory=dict)  # a send's digest: its idempotency key and last try
    unanswered: dict[str, Any] = field(default_factory=dict)  # a send reported as `outcome_unknown`: its conversation
    watched: int = 0  # the newest message that `watch` has run its command for
    watch_runs: list[int] = field(default_factory=list)


class Profile:
    def __init__(self, server: str | None, name: str) -> None:
        self.server, self.name = Address.parse(server), name.strip().lower()
        if not _NAME.fullmatch(self.name):
            raise ChaperoneError("bad_profile", "Name the profile with up to 64 letters, digits, - or _.")
        base = Path(os.environ.get("XDG_CONFIG_HOME") or user_config_path())
        self.home = base / "chaperone"  # of every profile
        self.folder = PrivateFolder(base, self.home.name, self.server.folder_name, self.name)
        self.downloads = base / "chaperone-downloads" / self.server.folder_name / self.name  # away from the keys

    def key(self, file: str = IDENTITY) -> SigningKey | None:
        content = self.folder.read(file)
        try:
            return None if content is None else identity.from_file(content)
        except ValueError as problem:
            raise damaged(self.folder.path / file, str(problem)) from None

    def registered(self) -> tuple[SigningKey, str] | None:
        """Return the agent's key and id, or None until the profile has both."""
        key, agent_id = self.key(), self.state().agent_id
        if agent_id and key is None:
            raise damaged(self.folder.path / IDENTITY, "is missing. Restore it, or run `chaperone-mcp rekey CODE`")
        return (key, agent_id) if key and agent_id else None

    def key_or_new(self, file: str = IDENTITY) -> SigningKey:
        """Return the key, creating it if needed. It is saved before any request, so a lost answer cannot lose it."""
        with self.folder.locked():
            if (key := self.key(file)) is None:
                key = SigningKey.generate()
                self.folder.write(file, identity.to_file(key))
            return key

    def adopt(self, key: SigningKey) -> None:
        with self.folder.locked():
            if (own := self.key()) is None:
                self.folder.write(IDENTITY, identity.to_file(key))
            elif own != key:
                raise ChaperoneError("profile_in_use", "This profile has another identity. Choose a new --profile.")

    def promote(self, file: str, agent_id: str) -> None:
        """Make the key in `file` the identity. The old file is kept, since it may be another agent's only key."""
        with self.folder.locked():
            stamp = time.time_ns()
            try:
                is_same_agent = self.state().agent_id == agent_id
            except ChaperoneError:
                is_same_agent = False
            for name in (IDENTITY,) if is_same_agent else (IDENTITY, STATE):
                if self.folder.read(name) is not None:
                    self.folder.rename(name, f"{name}.replaced-{stamp}")
            if not is_same_agent:
                self._save(asdict(State(agent_id=agent_id)))
            self.folder.rename(file, IDENTITY)

    def keys_held(self) -> list[SigningKey]:
        """Return the current key, the key of an unfinished rekey and the replaced keys. Skip unreadable files."""
        keys = []
        for path in self.folder.path.glob("identity.*"):
            with suppress(ChaperoneError):
                keys.append(self.key(path.name))
        return [key for key in keys if key]

    def wallet_key_digests(self) -> set[str]:
        """Return the digests of the wallet's keys, even if the wallet is off. An unparsable file has no usable key."""
        with suppress(ValueError):
            stored = identity.json_object(self.folder.read(WALLET_KEY) or b"")
            return {str(stored[name]) for name in ("key_sha256", "master_sha256") if name in stored}
        return set()

    def state(self) -> State:
        return self._load()[0]

    @contextmanager
    def changing(self) -> Iterator[State]:
        """Lock the profile, yield its state, and save any change to it."""
        with self.folder.locked():
            state, stored = self._load()
            yield state
            if (changed := stored | asdict(state)) != stored:  # fields of a later release are kept
                self._save(changed)

    def log(self, rules: list[str]) -> None:
        line = f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} blocked {','.join(rules)}\n"
        with self.folder.locked():
            earlier = (self.folder.read(LOG) or b"").splitlines(keepends=True)
            self.folder.write(LOG, b"".join([*earlier[1 - LOG_LINES :], line.encode()]))

    def _load(self) -> tuple[State, dict[str, Any]]:
        content, defaults = self.folder.read(STATE), asdict(State())
        try:
            stored = {} if content is None else identity.json_object(content)
            known: dict[str, Any] = {name: stored.get(name, default) for name, default in defaults.items()}
            if wrong := [name for name in known if type(known[name]) is not type(defaults[name])]:
                raise ValueError(f"has a wrong kind of value for {wrong[0]}")
            if known["v"] != defaults["v"]:
                raise ValueError("is from a later release, so upgrade the connector")
        except ValueError as problem:
            raise damaged(self.folder.path / STATE, str(problem)) from None
        return State(**deepcopy(known)), stored

    def _save(self, fields: dict[str, Any]) -> None:
        self.folder.write(STATE, json.dumps(fields, indent=2).encode() + b"\n")
