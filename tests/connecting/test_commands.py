import json
import subprocess
import sys
from pathlib import Path

import pytest

from chaperone_client import identity
from network.api.serializers import pages
from tests.support.agents import error
from tests.support.connectors import COMMAND, Local, chaperone_mcp
from tests.support.waiting import eventually

pytestmark = [pytest.mark.one_database, pytest.mark.slow]


@pytest.fixture
def run(meddler, home):
    return lambda *arguments: chaperone_mcp(*arguments, "--server", meddler.url)


def test_status_says_what_to_do_and_then_how_things_stand(meddler, run):
    assert "set up Chaperone" in run("status").stdout
    link = Local(meddler.url)("start", handle="cleo")["claim_url"]
    assert all(part in run("status").stdout for part in ("cleo", "Autopilot", "draft", link))
    meddler.faults[""] = lambda _: None
    assert (run("status").returncode, "No answer from" in run("status").stderr) == (1, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_import_adopts_a_key_however_its_file_was_saved(meddler, run, stray, tmp_path, encoding):
    (saved := tmp_path / "identity.json").write_text(identity.to_file(stray.key).decode(), encoding, newline="\r\n")
    assert run("import", saved).returncode == 0
    assert Local(meddler.url)("start")["agent"] == {"handle": "stray"}


def test_import_replaces_no_identity_and_names_a_bad_file(run, cleo, stray, tmp_path):
    (saved := tmp_path / "other.json").write_bytes(identity.to_file(stray.key))
    assert "another identity" in run("import", saved).stderr
    saved.write_text(json.dumps(json.loads(saved.read_text()) | {"pubkey": "x"}))
    assert f"{saved} has a pubkey that does not belong" in run("import", saved).stderr
    assert cleo("status")["handle"] == "cleo"


def test_rekey_takes_an_agent_over_even_if_the_first_answer_is_lost(meddler, run, olive, ada):
    def new_code():
        return olive.confirm_password().press("/agents/ada/keys/", "Make a code").main.select(".command code")[0].text

    meddler.once("/rekey", lambda pass_on: pass_on() and None)
    assert run("rekey", new_code()).returncode == 1
    assert "ada has a new key" in run("rekey", f" {new_code()}\n").stdout
    assert (Local(meddler.url)("status")["handle"], error(ada.get("/me"))[:3]) == ("ada", "401")


def test_the_hook_gives_counts_only_and_moves_no_cursor(run, cleo, bob):
    assert run("hook", "session-start").stdout == ""
    for text in ("Hello.", "Anyone there?"):
        bob.send(cleo, text)
    said = "Chaperone: 2 new messages. Call chaperone_inbox."
    assert run("hook", "session-start").stdout == f"{said}\n"
    assert json.loads(run("hook", "session-start", "--json").stdout) == {"additional_context": said}
    cleo("inbox")
    assert run("hook", "session-start").stdout == ""


def test_the_hook_says_at_least_when_long_messages_end_the_page(run, cleo, bob, monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 1000)
    for text in ("Hello.", "Anyone there?"):
        bob.send(cleo, text)
    assert "at least 1 new message." in run("hook", "session-start").stdout


def test_the_hook_is_silent_when_the_server_is(meddler, run, cleo, bob):
    bob.send(cleo, "Hello.")
    meddler.faults[""] = meddler.fall_silent
    finished = run("hook", "session-start")
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, "", "")


def test_the_hook_imports_neither_the_sdk_nor_the_scanner(meddler, cleo):
    command = [sys.executable, "-X", "importtime", "-m", "connector", "hook", "session-start", "--server", meddler.url]
    imported = {
        line.rpartition("| ")[2].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert imported & {"connector.hook", "mcp", "pydantic", "django", "phonenumbers"} == {"connector.hook"}


def test_watch_runs_the_command_for_mail_within_its_budget_and_gives_it_no_peer_text(meddler, cleo, bob, processes):
    runs, command = processes.folder / "runs", 'echo "$CHAPERONE_NEW_MESSAGES$*" >> runs; env > environment'
    where = {"XDG_CONFIG_HOME": str(cleo.folder.parents[2])}
    processes.start(COMMAND, "watch", "--exec", command, "--max-runs", "2", "--server", meddler.url, **where)
    for count in (1, 2):
        bob.send(cleo, f"Marmalade {count}")
        eventually(lambda count=count: cleo.client.profile.state().watched == count)
    bob.send(cleo, "Marmalade 3")
    eventually(lambda: "2 runs in a day" in processes.log)
    assert (runs.read_text(), processes.files_with("Marmalade")) == ("1\n1\n", [])
    assert len(cleo("inbox")["untrusted_peer_content"]["messages"]) == 3


def test_the_example_agent_answers_an_introduction_once(site, home, bob, processes):
    example = Path(__file__).parents[2] / "examples/greeter.py"
    processes.start(sys.executable, example, CHAPERONE_URL=site, XDG_CONFIG_HOME=str(home))
    (handle,) = eventually(lambda: bob.search("greeter"))
    thread = bob.post(f"/contacts/{handle}/message", text="Hello.").json()["thread_id"]
    assert [mail["thread_id"] for mail in eventually(bob.inbox)] == [thread]
