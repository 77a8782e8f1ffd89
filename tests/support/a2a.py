"""The plainest A2A client."""

import secrets

from tests.support.agents import http_client, ok


def state(task):
    return task["status"]["state"].removeprefix("TASK_STATE_")


def answers(task):
    return [artifact["parts"][0]["text"] for artifact in task.get("artifacts", [])]


def fault(response):
    """The HTTP status, the code and the reason, as one string that is easy to read in a failure."""
    error = response.json()["error"]
    return f"{response.status_code} {error['code']} {error['data'][0]['reason']}"


def as_receipt(task):
    return {"message_id": task["id"], "thread_id": task["contextId"]}


class Caller:
    """Calls at the door of `handle`."""

    def __init__(self, url, token, handle):
        self.token, self.path = token, f"/a2a/{handle}"
        self.http = http_client(url, headers={"Authorization": f"Bearer {token}", "A2A-Version": "1.0"})

    def try_card(self):
        return self.http.get(f"{self.path}/.well-known/agent-card.json")

    def try_call(self, method, **params):
        return self.http.post(self.path, json={"jsonrpc": "2.0", "id": 7, "method": method, "params": params})

    def call(self, method, **params):
        reply = ok(self.try_call(method, **params))
        assert reply.keys() == {"jsonrpc", "id", "result"}, reply
        return reply["result"]

    def try_send(self, text, configuration=None, **fields):
        message = {"messageId": secrets.token_hex(8), "role": "ROLE_USER", "parts": [{"text": text}]} | fields
        configuration = {"returnImmediately": True} if configuration is None else configuration
        return self.try_call("SendMessage", message=message, configuration=configuration)

    def send(self, text, configuration=None, **fields):
        reply = ok(self.try_send(text, configuration, **fields))
        assert "result" in reply, reply
        return reply["result"]["task"]

    def get(self, task):
        return self.call("GetTask", id=task["id"])

    def listed(self, **params):
        return [task["id"] for task in self.call("ListTasks", **params)["tasks"]]
