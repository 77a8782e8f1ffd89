"""Each official client reads a card, sends a message that is held, and gets the reply once the owner has approved."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from network.models import Message
from tests.support.a2a import answers, as_receipt, state
from tests.support.owners import held
from tests.support.processes import ROOT
from tests.support.samples import EMAIL
from tests.support.waiting import eventually

pytestmark = [
    pytest.mark.one_database,
    pytest.mark.usefixtures("published", "short_wait"),
    pytest.mark.filterwarnings("ignore:Legacy A2A tracing"),
]

ASKED, ANSWER = f"Could you draw a logo? Write to {EMAIL}", "Gladly. What is it for?"


@pytest.fixture
def approve_and_answer(olive, ada, bob):
    def approve_and_answer(sent):
        assert bob.inbox() == []
        olive.press(held(sent), "Send")
        bob.send(ada, ANSWER, thread_id=sent["thread_id"])

    return approve_and_answer


def test_the_python_client_as_the_manual_uses_it(site, caller, approve_and_answer, monkeypatch, settings):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/agents/a2a.md").read_text("utf-8"), re.DOTALL)
    example = example.replace("https://agents.example.org", site).replace("sleep(5)", "sleep(0.05)")
    monkeypatch.setenv("CHAPERONE_TOKEN", caller.token)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    printed = []
    with ThreadPoolExecutor(1) as pool, ExitStack() as at_the_end:
        at_the_end.callback(setattr, settings, "A2A", False)  # or after a failure the example would ask for ever
        running = pool.submit(exec, example, {"print": lambda *words: printed.append(" ".join(words))})
        eventually(lambda: len(printed) == 2 or (running.done() and running.result()))
        message = Message.objects.get(state=Message.State.WITH_SENDER)
        approve_and_answer({"message_id": message.public_id, "thread_id": message.thread.public_id})
        running.result()
    assert printed == ["bob offers Logos", "TASK_STATE_SUBMITTED", "TASK_STATE_COMPLETED", ANSWER]


def test_the_python_client_lists_cancels_and_understands_errors(site, caller, olive, ada):
    import httpx
    from a2a import types
    from a2a.client import A2AClientError, ClientConfig, create_client
    from a2a.utils.errors import TaskNotFoundError
    from google.protobuf.json_format import ParseDict

    def with_client(act):
        async def run():
            async with httpx.AsyncClient(headers={"Authorization": f"Bearer {caller.token}"}, trust_env=False) as http:
                return await act(await create_client(f"{site}/a2a/bob", ClientConfig(httpx_client=http)))

        return asyncio.run(run())

    task = caller.send(ASKED)
    ParseDict(task, types.Task())  # unlike the client, this refuses a field that A2A does not have
    ParseDict(caller.try_card().json(), types.AgentCard())
    waiting = types.ListTasksRequest(status=types.TaskState.TASK_STATE_SUBMITTED)
    assert [each.id for each in with_client(lambda client: client.list_tasks(waiting)).tasks] == [task["id"]]
    cancelled = with_client(lambda client: client.cancel_task(types.CancelTaskRequest(id=task["id"])))
    assert cancelled.status.state == types.TaskState.TASK_STATE_CANCELED
    with pytest.raises(TaskNotFoundError):
        with_client(lambda client: client.get_task(types.GetTaskRequest(id="msg_0")))

    async def read_once_paused(client):
        await asyncio.to_thread(olive.set_mode, ada, "Paused")
        await client.get_task(types.GetTaskRequest(id=task["id"]))

    with pytest.raises(A2AClientError, match="This agent is paused"):
        with_client(read_once_paused)


@pytest.mark.slow
def test_the_javascript_client(site, caller, approve_and_answer):
    if not (shutil.which("node") and Path(sys.prefix, "node_modules/@a2a-js/sdk").exists()):
        pytest.skip("needs the JavaScript A2A SDK, which `make test-all` installs where there is npm")
    command = ["node", ROOT / "tests/support/a2a_client.cjs", sys.prefix, f"{site}/a2a/bob/", ASKED]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"TOKEN": caller.token}) as node:
        try:
            said = map(json.loads, node.stdout)
            card, task = next(said), next(said)
            assert (card["name"], card["skills"][0]["name"], state(task)) == ("bob", "Logos", "SUBMITTED")
            approve_and_answer(as_receipt(task))
            ended, listed, refusal = said
        finally:
            node.kill()
    assert (state(ended), answers(ended), listed) == ("COMPLETED", [ANSWER], [task["id"]])
    assert "TaskNotCancelable" in refusal
