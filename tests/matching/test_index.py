import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from network.matching import index as indexes
from network.matching import ranking
from network.matching.index import EmbeddedLine, LineIndex
from network.matching.trades import Trades
from network.matching.words import terms

pytestmark = pytest.mark.one_database
WORDS = ["logo", "design", "tax", "returns", "garden", "python"]
lines = st.lists(st.lists(st.sampled_from(WORDS), max_size=3), max_size=3)


class Counting:
    def embed(self, texts):
        counts = np.array([[text.count(word) + 0.01 for word in WORDS] for text in texts], dtype=np.float32)
        return list(counts / np.linalg.norm(counts, axis=1, keepdims=True))


TRADES = Trades(Counting())


def built(cards):
    index = LineIndex()
    index.trades = TRADES
    for card, (needs, offers) in cards:
        for line_store, written in ((index.needs, needs), (index.offers, offers)):
            line_store.replace(card, [line(card, " ".join(words)) for words in written])
    return index


def line(card, text):
    return EmbeddedLine.of(text, Counting().embed([text])[0] if " " in text else None, document=card)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 4), st.tuples(lines, lines)), max_size=12))
def test_an_index_that_has_seen_edits_scores_as_a_fresh_one_and_alike_from_both_sides(edits):
    def scores(index):
        found = {card: ranking.cards_for_card(index, card) for card in range(1, 5)}
        return {(card, other): fit.score for card, fits in found.items() for other, fit in fits.items()}

    edited, fresh = built(edits), built(dict(edits).items())
    assert scores(edited) == scores(fresh)
    assert all(scores(edited)[other, card] == score for (card, other), score in scores(edited).items())
    assert set(ranking.search(edited, line(0, "tax returns"))) == set(ranking.search(fresh, line(0, "tax returns")))


def test_lines_are_found_across_blocks(monkeypatch):
    monkeypatch.setattr(indexes, "BLOCK", 2)
    index = built((card, ([], [[word, word]])) for card, word in enumerate(WORDS[:5], 1))
    found = [list(ranking.search(index, EmbeddedLine(0, 0, (), line(0, f"{word} ").vector))) for word in WORDS[:5]]
    assert found == [[1], [2], [3], [4], [5]]


def test_terms_are_stemmed_and_leave_out_which_side_is_speaking():
    assert terms("I need someone for Designing LOGOS") == terms("We offer: design logo")
    assert terms("C, C++ and C#") == ["c", "c++", "c#"]
