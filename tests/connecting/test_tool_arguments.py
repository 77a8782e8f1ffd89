"""Some clients send every argument as text. The result is the same, and text is never read as anything else."""

import json

import pytest

from network.models import Report
from network.protocol.tools.coercion import coerced
from tests.support.connectors import TOOLS, Stdio

pytestmark = pytest.mark.one_database
SAMPLES = {"array": ["one", "[2]"], "boolean": False, "integer": 1, "number": 0.5}
LIKE_JSON = ['["a"]', '{"a": 1}', "true", "null", "12.50", '"quoted"']


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_each_argument_is_read_by_its_type(tool):
    schema = tool.schema()
    for name, about in schema["properties"].items():
        assert coerced({name: None}, schema) == {}
        if about["type"] == "string":
            assert [coerced({name: text}, schema)[name] for text in (*LIKE_JSON, 42)] == [*LIKE_JSON, "42"]
        else:
            value = [{"what": "[2]"}] if about.get("items", {}).get("type") == "object" else SAMPLES[about["type"]]
            assert coerced({name: f" {json.dumps(value)} "}, schema) == coerced({name: value}, schema) == {name: value}
            assert coerced({name: "null"}, schema) == {}


def test_lists_numbers_and_booleans_in_strings_work_on_both_transports(meddler, cleo, remote, bob):
    with Stdio("--server", meddler.url) as local:
        for call in (local, remote):
            card = call("publish_card", headline="Editor", offers='["Copy editing"]', needs=None, stand_in="False")[
                "card"
            ]
            assert (card["visibility"], card["offers"], card["stand_in"]) == ("published", ["Copy editing"], False)
            assert "error" not in call("inbox", since="0", wait="0.0")
            for name, unclear in (("offers", "Editing, proofs"), ("offers", '["a"'), ("stand_in", "maybe")):
                assert call("update_card", **{name: unclear})["field"] == name
            assert [bob.raw(call("message", handle="bob", text=text)) for text in LIKE_JSON] == LIKE_JSON
            assert call("block", handle="bob", report="true")["reported"] is True
    assert Report.objects.count() == 2
