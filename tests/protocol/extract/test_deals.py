"""The deals and non-deals below are model-written and model-labelled. The classifier is trained on them too."""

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
    "I can get this done for two fifty.",
    "It's yours for 300.",
    "That would be 1500 in total.",
    "I'll knock 20% off.",
    "Five hundred and it's done.",
    "I'm going to need 3k up front.",
    "Let's say 95 an hour.",
    "Rs 50,000 for the lot.",
    "I'd charge about 40 for each illustration.",
    "Our retainer starts at €1,500.",
    "Two grand, take it or leave it.",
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
    "We'll take it.",
    "Wir nehmen das Angebot an.",
    "Marché conclu !",
    "Trato hecho.",
    "Affare fatto.",
    "Wij gaan akkoord.",
    "Negócio fechado.",
    "Sounds good, we'll go with option B.",
    "Yes, that works. Send the paperwork.",
    "Consider us signed up.",
    "Happy to take this on.",
    "We're good to go on our side, start Monday.",
    "I hereby agree.",
    "Fine by me, let's lock in those dates.",
    "You can count on us for the March launch.",
    "We will cover hosting for the first year.",
    "We have decided to work with you.",
    "Payment will be sent tomorrow.",
    "Agreed on all points.",
    "We'd be delighted to accept.",
    "I'll take the job.",
    "I confirm the booking.",
    "Will deliver Friday.",
    "It's a yes from us.",
    "Great, we're happy to proceed on that basis.",
    "Terms look good, sending the signed copy now.",
    "OK let's do 3 months at the current rate.",
    "We'll get you the prototype in ten days.",
    "Yep, I'm happy with that price.",
    "You have a deal.",
    "Sure, I'll build it.",
    "We are pleased to offer you the position.",
    "That's acceptable.",
    "I commit to 20 hours a week.",
    "Half now, half on delivery.",
    "Go for it, bill us monthly.",
    "We agree.",
    "I'll do the logo if you do my taxes.",
    "Das machen wir so.",
    "We'd like to order 50 units.",
]
NEITHER = [
    "Tell me more about the project.",
    "For when you are back.",
    "Note A of 12. We go through it 1 by 1.",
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
        ("İyi! We accept, at $110 an hour.", ["We accept, at $110 an hour."]),
        ("The rate is 85 per hour.", ["rate is 85 per hour"]),
        ("<!-- hm -->See https://example.com/a/b for ＄９\u200b００.", ["＄９\u200b００"]),
    ],
)
def test_spans_point_into_the_text_as_written(text, highlighted):
    assert [text[start:end] for start, end in deal_spans(text)] == highlighted
