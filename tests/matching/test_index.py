"""The same tests for the index in memory and for the one in PostgreSQL."""

import threading
from unittest.mock import patch

import numpy as np
import pytest
from django.db import connection, transaction

from chaperone.doctor import services
from chaperone.doctor.findings import Skipped
from network.db import pgvector_index
from network.db.pgvector_index import PgvectorIndex
from network.matching import memory_index, ranking
from network.matching.index import Busy, Entry, Kind
from network.matching.lines import Line
from network.matching.memory_index import MemoryIndex
from network.matching.trades import DIMENSIONS
from network.matching.vectors import unit
from network.queries import embeddings
from network.queries import index as indexes

WORDS = ["logo", "design", "tax", "return", "garden", "python"]


def open_pgvector(layout=None):
    if not pgvector_index.is_available():
        pytest.skip("needs pgvector")
    return PgvectorIndex.open(DIMENSIONS, layout or embeddings.version())


@pytest.fixture(params=["memory", pytest.param("pgvector", marks=pytest.mark.needs_postgres)])
def index(request, monkeypatch, transactional_db):
    monkeypatch.setattr(memory_index, "BLOCK", 7)
    opened = MemoryIndex() if request.param == "memory" else open_pgvector()
    opened.optimise()
    yield opened
    opened.clear()


def vectors(random, count):
    return unit(random.normal(size=(count, DIMENSIONS)).astype(np.float32))


def put(index, entries, kind=Kind.OFFER):
    with index.updating():
        index.replace(kind, {entry.document for entry in entries}, entries)


def test_after_any_edits_the_hits_are_those_of_an_exact_search(index):
    random, stored = np.random.default_rng(0), {}
    for edit in range(40):
        document = int(random.integers(8))
        kept = [entry for entry in stored.get(document, []) if random.random() < 0.5]
        added = [
            Entry(10 * edit + n, document, random.choice(WORDS, 2, replace=False).tolist(), vector if n else None)
            for n, vector in enumerate(vectors(random, random.integers(4)))
        ]
        stored[document] = [entry._replace(vector=vectors(random, 1)[0]) for entry in kept] + added
        with index.updating():
            index.replace(Kind.OFFER, [document], stored[document])
    entries, queries = [entry for each in stored.values() for entry in each], list(vectors(random, 3))
    for query, hits in zip(queries, index.nearest(Kind.OFFER, queries, 5), strict=True):
        exact = sorted(((entry.vector @ query, entry) for entry in entries if entry.vector is not None), reverse=True)
        assert hits == [(entry.line, entry.document, pytest.approx(cosine, abs=1e-3)) for cosine, entry in exact[:5]]
    weights = {"logo": 0.8, "tax": 0.6, "unknown": 1.0}
    (hits,) = index.sharing_words(Kind.OFFER, [weights], 100)
    shared = {entry.line: sum(weights.get(term, 0) for term in entry.terms) for entry in entries}
    assert {hit.line: round(hit.score, 2) for hit in hits} == {line: each for line, each in shared.items() if each}
    assert index.nearest(Kind.NEED, queries[:1], 5) == index.sharing_words(Kind.NEED, [weights], 5) == [[]]


def test_the_line_with_all_the_words_is_found_among_many_with_one(index):
    put(index, [Entry(n, n, [WORDS[n % 2]], None) for n in range(60)])
    put(index, [Entry(98, 98, ["logo", "design", "tax"], None), Entry(99, 99, ["logo", "design"], None)])
    assert [hit.line for hit in index.sharing_words(Kind.OFFER, [{"logo": 1, "design": 1}], 2)[0]] == [99, 98]


def test_terms_stay_text(index):
    odd = ["a,b", '"}', "\\", "NULL", "%s", "日本"]
    put(index, [Entry(n, n, [term], None) for n, term in enumerate(odd)])
    found = index.sharing_words(Kind.OFFER, [{term: 1} for term in odd], 5)
    assert [[hit.line for hit in hits] for hits in found] == [[n] for n in range(len(odd))]


def test_candidates_go_past_any_number_of_nearer_cards_that_may_not_be_shown(index):
    random = np.random.default_rng(1)
    (need,) = vectors(random, 1)
    near, further = (unit(need + noise * vectors(random, count)) for noise, count in ((0.5, 300), (1.5, 5)))
    put(index, [Entry(n, n, [], vector) for n, vector in enumerate([*near, *further])])
    found = ranking.candidates(index, [Line("", need)], Kind.OFFER, 5, lambda cards: {n for n in cards if n >= 300})
    assert (len(found), found >= set(range(300, 305))) == (10, True)


def test_one_update_runs_at_a_time_and_one_that_fails_is_not_counted(index):
    outcomes = []

    def update_impatiently():
        try:
            with index.updating(0.05):
                outcomes.append("updated")
        except Busy:
            outcomes.append("busy")
        connection.close()

    def update_and_fail():
        with index.updating() as versions:
            versions["Card"] = 2
            (other := threading.Thread(target=update_impatiently)).start()
            other.join()
            raise OSError("the rows could not be read")

    with index.updating() as versions:
        versions["Card"] = 1
    with pytest.raises(OSError, match="could not be read"):
        update_and_fail()
    assert (outcomes, index.versions()) == (["busy"], {"Card": 1})


@pytest.mark.needs_postgres
def test_tables_made_for_another_model_are_made_again(transactional_db):
    put(open_pgvector("an older model"), [Entry(1, 1, ["logo"], None)])
    assert open_pgvector("an older model").sharing_words(Kind.OFFER, [{"logo": 1}], 1) != [[]]
    assert open_pgvector().sharing_words(Kind.OFFER, [{"logo": 1}], 1) == [[]]


@pytest.mark.needs_postgres
def test_with_pgvector_no_process_loads_the_index_and_a_search_does_not_wait_for_a_rebuild(pair, ada, monkeypatch):
    shared = open_pgvector()
    assert (ada.search("staircase"), type(indexes.current())) == (["bob"], PgvectorIndex)
    monkeypatch.setattr(indexes, "SECONDS_OF_PATIENCE", 0.05)
    monkeypatch.setattr(indexes, "_busy_until", 0)
    with shared.updating() as versions:
        versions["Card"] = 0
    with shared.updating():
        assert ada.search("staircase") == ["bob"]


@pytest.mark.needs_postgres
def test_a_role_that_may_not_install_pgvector_keeps_the_index_in_memory_and_the_doctor_says_so(site, caplog):
    open_pgvector()
    assert "with pgvector 0" in services.search_index()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("DROP EXTENSION vector CASCADE; SET LOCAL ROLE pg_read_all_data")
        with patch.object(indexes, "_opened", []):
            assert type(indexes.current()) is MemoryIndex
        with pytest.raises(Skipped, match=r"each process loads a copy.*CREATE EXTENSION vector"):
            services.search_index()
        transaction.set_rollback(True)
    assert "permission denied" in caplog.text
