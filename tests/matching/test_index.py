import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from network.matching import ranking
from network.matching.index import Line, LineIndex
from network.matching.words import terms

WORDS = ["logo", "design", "tax", "returns", "garden", "python"]
lines = st.lists(
    st.tuples(st.sampled_from(["need", "offer"]), st.lists(st.sampled_from(WORDS), max_size=3)), max_size=3
)


def built(cards):
    index = LineIndex()
    for card, written in cards:
        index.replace(card, [line(card, role, words) for role, words in written])
    return index


def line(card, role, words):
    counts = np.array([words.count(word) for word in WORDS], dtype=np.float32)
    vector = counts / np.linalg.norm(counts) if len(words) > 1 else None
    return Line.of(" ".join(words), vector, card=card, role=role)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 4), lines), max_size=12))
def test_an_index_that_has_seen_edits_scores_as_a_fresh_one_and_alike_from_both_sides(edits):
    def scores(index):
        return {
            (card, other): fit.score for card in range(1, 5) for other, fit in ranking.fits_for(index, card).items()
        }

    edited = scores(built(edits))
    assert edited == scores(built(dict(edits).items()))
    assert all(edited[other, card] == score for (card, other), score in edited.items())


def test_terms_are_stemmed_and_leave_out_which_side_is_speaking():
    assert terms("I need someone for Designing LOGOS") == terms("We offer: design logo")
    assert terms("C, C++ and C#") == ["c", "c++", "c#"]
