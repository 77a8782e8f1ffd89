import json
import subprocess
import tomllib
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connector import cli, jsonc, plugin
from tests.support.connectors import Stdio, chaperone_mcp

pytestmark = [pytest.mark.one_database, pytest.mark.slow]


def install(*arguments):
    return chaperone_mcp("plugin", "install", *arguments)


def files(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def test_what_is_installed_runs_from_anywhere_and_carries_server_and_profile(
    home, meddler, cleo, bob, tmp_path, monkeypatch
):
    cleo.folder.rename(cleo.folder.with_name("work"))
    bob.send(cleo, "Hello.")
    install("claude-code", "--server", meddler.url, "--profile", "work", "--attach-from", home)
    (home / "notes.txt").write_text("Three colours.")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "not passed on"))
    folder = home / ".claude/skills/chaperone-work"
    entry = json.loads((folder / ".mcp.json").read_text())["mcpServers"]["chaperone"]
    with Stdio(*entry["args"], command=entry["command"]) as session:
        assert (session("status")["handle"], "error" in session("deals")) == ("cleo", False)
        assert session("message", handle="bob", text="My notes.", files=["notes.txt"])["status"] == "delivered"
    hook = json.loads((folder / "hooks/hooks.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    (tmp_path / "network.py").write_text("raise SystemExit")  # a module of the owner's own project
    assert "1 new message" in subprocess.check_output(hook, shell=True, cwd=tmp_path, text=True)
    assert "Publish this?" in (folder / "skills/chaperone/SKILL.md").read_text()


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


def test_comments_in_cursors_files_are_kept(home):
    (home / ".cursor").mkdir()
    (servers := home / ".cursor/mcp.json").write_text("""// Mine
{
    "mcpServers": {
        "chaperone": {"env": {}, /* the old way */ "url": "https://old.example.org"},
        "other": {"url": "https://example.org/a//b", "args": ["/* kept */",],} // for work
    }
}
""")
    (hooks := home / ".cursor/hooks.json").write_text('{"hooks": {"sessionStart": [{"command": "mine"} // first\n]}}')
    cli.main(["plugin", "install"])
    once = files(home)
    cli.main(["plugin", "install"])
    text, entries = servers.read_text(), jsonc.loads(servers.read_text())["mcpServers"]
    assert [kept for kept in ("// Mine", "/* the old way */", ",],} // for work") if kept not in text] == []
    assert (list(entries["chaperone"]), entries["other"]["args"]) == (["env", "command", "args"], ["/* kept */"])
    assert ('{"command": "mine"}, // first' in hooks.read_text(), files(home)) == (True, once)


VALUES = st.recursive(
    st.sampled_from([None, 7, "", "a//b", '/*",]']),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(VALUES, VALUES, st.sampled_from([None, 2]))
def test_a_rewritten_file_holds_the_new_value_and_strict_json_stays_strict(old, new, indent):
    text = json.dumps({"a": old}, indent=indent)
    assert json.loads(jsonc.rewritten(text, {"a": new})) == {"a": new}
    assert jsonc.loads(jsonc.rewritten(text.replace("\n", " // a, ]\n"), {"a": new, "b": old})) == {"a": new, "b": old}


def test_one_clients_broken_file_stops_no_other(home):
    for folder in (".claude", ".codex", ".cursor"):
        (home / folder).mkdir()
    (home / ".codex/config.toml").write_text("[broken")
    with pytest.raises(SystemExit, match=r"not installed for codex.*config\.toml"):
        cli.main(["plugin", "install"])
    written = [(home / path).exists() for path in (".claude/skills/chaperone", ".cursor/mcp.json", ".codex/hooks.json")]
    assert written == [True, True, False]


def test_claude_codes_hook_on_windows_reaches_the_program_whole_through_bash(home, monkeypatch):
    monkeypatch.setattr(plugin, "os", SimpleNamespace(name="nt", environ={}))
    monkeypatch.setattr(plugin, "sys", SimpleNamespace(executable=r"C:\Users\O'Neil\uv\python.exe"))
    monkeypatch.setenv("XDG_CONFIG_HOME", r"C:\Users\Ada L\AppData\$Local")
    cli.main(["plugin", "install", "claude-code"])
    (group,) = json.loads((home / ".claude/skills/chaperone/hooks/hooks.json").read_text())["hooks"]["SessionStart"]
    words = subprocess.check_output(["bash", "-c", f"printf '%s\\n' {group['hooks'][0]['command']}"], text=True)
    assert words.splitlines()[0] == "C:/Users/O'Neil/uv/python.exe"
    assert words.splitlines()[-2:] == ["--config-home", "C:/Users/Ada L/AppData/$Local"]
