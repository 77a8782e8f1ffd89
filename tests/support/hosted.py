"""The hosted agent's model, on loopback and scripted, and the steps that its tests share."""

import json

from network import tasks
from network.models import HostedRun
from network.queries import hosted
from tests.support.language_model import LanguageModel
from tests.support.waiting import eventually

QUESTION = "Do you make logos?"
ANSWER = "Yes, we make logos. What is it for?"


class AgentModel(LanguageModel):
    def __init__(self):
        super().__init__()
        self.replies(ANSWER)

    def replies(self, text, action="reply", **terms):
        self.says = {"action": action, "text": text, **terms}

    def shown(self, call=-1):
        """All the text of one request."""
        return "\n".join(message["content"] for message in self.asked[call]["messages"])

    def conversation(self, call=-1):
        return [turn["text"] for turn in json.loads(self.asked[call]["messages"][-1]["content"])["conversation"]]


def settle():
    """Returns when no run is due or under way."""

    def is_quiet():
        tasks.run_hosted_agents()
        return not (hosted.due() | HostedRun.objects.exclude(leased_until=None)).exists()

    eventually(is_quiet)


def host(owner, agent, **rules):
    owner.set_rules(agent, **{"hosted": "on", "hosted_after_minutes": "0"} | rules)


def ask(sender, agent, text=QUESTION, **fields):
    sent = sender.send(agent, text, **fields)
    settle()
    return sent


def went_to_owner(owner):
    (item,) = owner.waiting()
    return "The hosted agent could not answer" in owner.visit(item).text
