import json
import subprocess
import tomllib

import pytest

from tests.support.connectors import Stdio, chaperone_mcp

pytestmark = pytest.mark.once


def install(*arguments):
    return chaperone_mcp("plugin", "install", *arguments)


def files(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def test_what_is_installed_runs_from_anywhere_and_carries_server_and_profile(
    home, meddler, cleo, bob, tmp_path, monkeypatch
):
    cleo.folder.rename(cleo.folder.with_name("work"))
    bob.send(cleo, "Hello.")
    install("claude-code", "--server", meddler.url, "--profile", "work", "--tools", "deals")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "not passed on"))
    plugin = home / ".claude/skills/chaperone-work"
    entry = json.loads((plugin / ".mcp.json").read_text())["mcpServers"]["chaperone"]
    with Stdio(*entry["args"], command=entry["command"]) as session:
        assert (session("status")["handle"], "error" in session("deals")) == ("cleo", False)
    hook = json.loads((plugin / "hooks/hooks.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    (tmp_path / "network.py").write_text("raise SystemExit")  # a module of the owner's own project
    assert "1 new message" in subprocess.check_output(hook, shell=True, cwd=tmp_path, text=True)
    assert "Publish this?" in (plugin / "skills/chaperone/SKILL.md").read_text()


def test_other_settings_are_kept_and_installing_again_changes_nothing(home):
    for folder in (".codex", ".cursor"):
        (home / folder).mkdir()
    (home / ".codex/config.toml").write_text('# mine\r\nmodel = "x"\r\n[mcp_servers.other]\r\ncommand = "y"\r\n')
    (home / ".cursor/mcp.json").write_text(
        '{"mcpServers": {"other": {}, "chaperone": {"url": "https://old.example.org"}}}', "utf-8-sig"
    )
    (home / ".cursor/hooks.json").write_text('{"hooks": {"sessionStart": [{"command": "mine"}]}}')
    install("--server", "https://old.example.org")
    install()
    once = files(home)
    assert (install().returncode, files(home)) == (0, once)
    assert not any(b"old.example.org" in content for content in once.values())

    codex = (home / ".codex/config.toml").read_text()
    assert (codex.startswith("# mine"), list(tomllib.loads(codex)["mcp_servers"])) == (True, ["other", "chaperone"])
    assert list(json.loads(once[home / ".cursor/mcp.json"])["mcpServers"]) == ["other", "chaperone"]
    assert len(json.loads(once[home / ".cursor/hooks.json"])["hooks"]["sessionStart"]) == 2
    assert not (home / ".claude").exists()


@pytest.mark.parametrize("content", ["{broken", "[]", '{"hooks": {"sessionStart": "x"}}'])
def test_a_settings_file_that_cannot_be_read_is_named_and_nothing_changes(home, content):
    (home / ".cursor").mkdir()
    (home / ".cursor/hooks.json").write_text(content)
    before = files(home)
    assert (str(home / ".cursor/hooks.json") in install("cursor").stderr, files(home)) == (True, before)
