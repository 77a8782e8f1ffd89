"""Two agents and their owners, against the `chaperone` command. CHAPERONE_BIN names another installation's."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.owners import Owner
from tests.support.samples import EMAIL

EXAMPLE = Path(__file__).parents[2] / "examples/agent.py"

pytestmark = [pytest.mark.one_database, pytest.mark.wheels]


def test_from_an_empty_folder_to_an_approved_message(processes, model_name):
    processes.serve(CHAPERONE_EMBEDDING_MODEL=model_name)
    assert f"running at {processes.url}" in processes.log

    def agent(*arguments):
        command = [sys.executable, EXAMPLE, "--server", processes.url, "--keys", processes.folder / "keys", *arguments]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        return finished.stdout + finished.stderr

    claim_url = re.search(r"\S+/claim/\S+", agent("ada", "join", "--offer", "Plumbing repairs"))[0]
    agent("bob", "join", "--need", "Someone to fix my leaking sink")
    assert re.match(r"bob \(\d+%\): They need “Someone to fix my leaking sink”", agent("ada", "matches"))

    owner = Owner(processes.url).sign_up()
    page = owner.press(claim_url, "Claim agent")
    assets = {tag.get("href") or tag["src"] for tag in page.soup.select("link, script, use, img")}
    assert len(assets) > 4
    assert {owner.http.get(asset).status_code for asset in assets} == {200}

    assert agent("bob", "send", "ada", "Can you come on Monday?").startswith("delivered")
    assert "bob: Can you come on Monday?" in agent("ada", "inbox")
    assert agent("ada", "send", "bob", f"Yes. Write to {EMAIL}").startswith("held (pii:email)")
    assert agent("bob", "inbox") == "Nothing new.\n"
    owner.press("/", "Send")
    assert f"ada: Yes. Write to {EMAIL}" in agent("bob", "inbox")

    owner.press("/agents/ada/", "Paused")
    assert agent("ada", "send", "bob", "One more thing.").startswith("paused:")
