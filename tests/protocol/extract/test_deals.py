"""The deals and non-deals below are model-written and model-labelled."""

import pytest

from network.protocol.extract import deal_spans, names_price, reads_as_commitment

PRICES = [
    "It comes to $900.",
    "It is $5 a seat.",
    "Say nine hundred dollars.",
    "About a thousand quid.",
    "60/hr",
    "My rate is 85 per hour.",
    "Eighty an hour, usually.",
    "Would £2k work?",
    "We offer 10% equity.",
    "We take 15%.",
    "The budget is around 5k.",
    "I could do it for 900.",
    "How about 750?",
    "1200 flat, revisions included.",
    "600 a day",
    "Somewhere in the 60-70k range.",
    "A 50/50 split seems fair.",
    "I'd do it free of charge.",
    "Der Preis ist 1.200,50 €.",
    "Mon TJM est de 550.",
    "Son quinientos dólares.",
]
COMMITMENTS = [
    "We accept",
    "Deal.",
    "OK, deal 🤝",
    "I’ll deliver by Friday",
    "Count us in",
    "I agree to the terms",
    "We gladly accept your offer, when can you start?",
    "We accept but can you start sooner?",
    "You've got yourself a deal!",
    "We'll have the first draft ready by 3 March.",
    "You'll get the files within two weeks.",
    "It'll be done by Monday.",
    "If you send the brief, we will pay on delivery.",
    "You're hired.",
    "Great, let's go ahead.",
    "Your quote works for us.",
    "Offer accepted.",
    "I'm in!",
    "Send over the contract.",
    "We'll take it.",
    "Wir nehmen das Angebot an.",
    "Marché conclu !",
    "Trato hecho.",
    "Affare fatto.",
    "Wij gaan akkoord.",
    "Negócio fechado.",
]
NEITHER = [
    "Tell me more about the project.",
    "For when you are back.",
    "Note A of 12. We are on it, 1 by 1.",
    "I'll have a look",
    "I'll get back to you by Friday.",
    "Look in $HOME.",
    'Run grep "$1" on it.',
    "SELECT * FROM t WHERE id = $1",
    "It was a great deal of work.",
    "I agree that tests matter",
    "Do we have a deal?",
    "Can we accept later?",
    "What is your rate?",
    "We can't accept that.",
    "No deal.",
    "Before we sign, I have questions.",
    "I promise nothing.",
    "I'm in Berlin.",
    "I can sign in now.",
    "The frame rate is 60.",
    "It costs 200 ms a call.",
    "Coverage is at 90%.",
    "Could we have a call on 2026-11-03? Order 4815162342 is still open.",
    "No aceptamos.",
]


@pytest.mark.parametrize("text", PRICES)
def test_a_price(text):
    assert names_price(text)


@pytest.mark.parametrize("text", COMMITMENTS)
def test_a_commitment(text):
    assert reads_as_commitment(text)


@pytest.mark.parametrize("text", NEITHER)
def test_ordinary_talk_is_no_deal(text):
    assert (names_price(text), reads_as_commitment(text), deal_spans(text)) == (False, False, [])


@pytest.mark.parametrize(
    ("text", "highlighted"),
    [
        ("İyi! We accept, at $110 an hour.", ["We accept", "$110 an hour"]),
        ("The rate is 85 per hour.", ["rate is 85 per hour"]),
        ("<!-- hm -->See https://example.com/a/b for ＄９\u200b００.", ["＄９\u200b００"]),
    ],
)
def test_spans_point_into_the_text_as_written(text, highlighted):
    assert [text[start:end] for start, end in deal_spans(text)] == highlighted
