"""The extraction model as a reasoning model, which refuses some parameters and spends tokens on thinking."""

import json

import pytest

from network.actions.messaging import llm_calls
from network.extractor import client
from network.outbound import llm
from network.outbound.llm import Unavailable, Unusable
from tests.support.language_model import LanguageModel

pytestmark = pytest.mark.one_database


class Picky(LanguageModel):
    """Answers 400 in OpenAI's form to a question that has one of the parameters in `refuses`."""

    refuses, otherwise = (), None

    @property
    def raw(self):
        for name in self.refuses:
            if name in self.asked[-1]:
                return 400, json.dumps({"error": {"message": f"Unsupported parameter: '{name}'", "param": name}})
        return self.otherwise

    @raw.setter
    def raw(self, reply):
        self.otherwise = reply


@pytest.fixture
def model(start, settings, monkeypatch):
    monkeypatch.setattr(llm, "_reasoning_endpoints", set())
    server = start(Picky)
    settings.EXTRACT_URL = server.url
    return server


def ask():
    return client.ask(llm_calls.endpoint(), "Hello.")


def limits_sent(model):
    names = ("max_tokens", "max_completion_tokens", "temperature", "reasoning_effort")
    return [{name: question[name] for name in names if name in question} for question in model.asked]


def reply(content, finish_reason):
    return 200, json.dumps({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]})


@pytest.mark.parametrize("refuses", [("max_tokens",), ("temperature",)])
def test_a_model_that_refuses_a_parameter_is_asked_without_it_from_then_on(model, refuses):
    model.refuses = refuses
    assert [ask().summary, ask().summary] == ["In short: Hello."] * 2
    assert limits_sent(model) == [{"max_tokens": 1000, "temperature": 0}, *[{"max_completion_tokens": 8000}] * 2]


def test_a_text_that_is_too_long_does_not_change_how_the_next_is_asked(model):
    model.raw = (400, "max_tokens and the prompt are more than the context holds")
    with pytest.raises(Unusable, match="status 400"):
        ask()
    model.raw = None
    ask()
    assert limits_sent(model)[-1] == {"max_tokens": 1000, "temperature": 0}


def test_the_operator_sets_the_limit_and_the_effort(model, settings):
    settings.EXTRACT_MAX_TOKENS, settings.EXTRACT_REASONING_EFFORT = 3000, "low"
    model.refuses = ["max_tokens"]
    ask()
    assert limits_sent(model)[-1] == {"max_completion_tokens": 3000, "reasoning_effort": "low"}
    model.refuses = ["reasoning_effort"]
    with pytest.raises(Unavailable, match="does not take this CHAPERONE_EXTRACT_REASONING_EFFORT"):
        ask()


@pytest.mark.parametrize("content", [None, "", '{"summary": "In sh', "<think>It says {hello}, so"])
def test_an_answer_that_was_cut_off_is_called_that(model, content):
    model.raw = reply(content, "length")
    with pytest.raises(Unusable, match=r"cut off.*CHAPERONE_EXTRACT_MAX_TOKENS"):
        ask()


def test_thoughts_before_the_answer_are_passed_over(model):
    answer = ask()
    model.raw = reply(f"<think>It wants {{summary, asks}}.</think>\n{answer.model_dump_json()}", "stop")
    assert ask() == answer
