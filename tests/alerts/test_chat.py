"""A webhook's body is also a message for Discord and for Slack."""

import pytest

from network.outbound import chat
from tests.alerts.support import settle
from tests.support import cast

pytestmark = pytest.mark.one_database


def test_an_alert_has_its_title_and_link_where_each_chat_reads_them(site, olive, new_agent, hook):
    agent = cast.owned_by(olive, new_agent("a__b__c").join())
    question = agent.ask("@everyone May I?")
    settle()
    (request,) = hook.received
    rest = f" has a question for you\nOpen it in Chaperone to decide.\n{site}/questions/{question}/"
    assert (request.payload["content"], request.payload["allowed_mentions"]) == (rf"a\_\_b\_\_c{rest}", {"parse": []})
    assert (request.payload["text"], request.payload["mrkdwn"]) == (f"a__b__c{rest}", False)


def test_words_stay_text_and_leave_room_for_the_link():
    link = "https://example.org/a_b/"
    fields = chat.message_fields("@everyone <!channel> [here](x) & *bold*", link)
    assert fields["content"] == r"\@everyone \<!channel\> \[here\](x) & \*bold\*" + f"\n{link}"
    assert fields["text"] == f"@everyone &lt;!channel&gt; [here](x) &amp; *bold*\n{link}"
    long = chat.message_fields("_" * 3000, link)["content"]
    assert (len(long), long.endswith(f"\n{link}")) == (2000, True)
