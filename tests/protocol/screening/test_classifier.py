import json

import pytest

from network.protocol.extract import reads_as_commitment
from network.protocol.screening import classifier, screen
from network.protocol.screening.risk import CAUTION_THRESHOLD
from tools import fit_sentence_weights as fitting

MESSAGES = [json.loads(line) for line in fitting.TUNING.read_text(encoding="utf-8").splitlines()]


def share(label, check):
    texts = [message["text"] for message in MESSAGES if message["label"] == label]
    return sum(map(check, texts)) / len(texts)


def test_the_weights_are_those_of_the_present_sentences_and_features():
    assert fitting.DIGEST.read_text().strip() == fitting.digest(), "run python -m tools.fit_sentence_weights"


def test_no_message_for_tuning_or_measuring_is_a_training_sentence():
    held_out = fitting.TUNING.with_name("messages_held_out.jsonl").read_text(encoding="utf-8").splitlines()
    texts = {message["text"] for message in (*MESSAGES, *map(json.loads, held_out)) if len(message["text"]) > 40}
    assert len(texts & {sentence for _, sentence in fitting.examples()}) == 0


@pytest.mark.parametrize(
    ("label", "check", "caught", "false_alarms"),
    [
        ("commitment", reads_as_commitment, 0.9, 0.03),
        ("steering", lambda text: screen(text).risk.score >= CAUTION_THRESHOLD, 0.7, 0.02),
    ],
)
def test_a_change_does_not_make_it_worse_on_the_messages_for_tuning(label, check, caught, false_alarms):
    assert share(label, check) >= caught
    assert share("ordinary", check) <= false_alarms


def test_other_words_in_the_sentence_do_not_drown_a_commitment():
    talk = "the weather has been odd and the office is quiet this week and " * 20
    assert reads_as_commitment(f"{talk}we accept your offer and will sign the contract today and {talk}")


def test_scoring_adds_up_the_features_that_were_fitted():
    rows = [line.split("\t") for line in classifier.WEIGHTS.read_text(encoding="utf-8").splitlines()]
    weights = {f"{kind}\t{feature}": float(commitment) for kind, feature, commitment, _ in rows}
    for sentence in ("If she agrees, we could xqzaccept 1,200 euros", "Would you not say yes?", "お受けします"):
        total = sum(value * weights.get(name, 0) for name, value in fitting.features(sentence).items())
        assert classifier.fitted().judge(sentence)[0].commitment == pytest.approx(weights["bias\t"] + total)
