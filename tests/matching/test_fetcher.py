import pytest

from network.actions.discovery import embedding_download
from network.matching import model_files
from network.models import ModelStatus
from network.queries import embeddings

pytestmark = pytest.mark.one_database


def test_a_missing_model_is_tried_again_at_growing_intervals(db, settings, monkeypatch):
    settings.EMBEDDING_MODEL = model_files.NAME
    clock, tries = [0], []

    def unreachable(report):
        tries.append(clock[0])
        raise OSError("no route to the hub")

    monkeypatch.setattr(model_files, "download", unreachable)
    monkeypatch.setattr(embeddings, "embedder", lambda: None)
    monkeypatch.setattr(embedding_download, "monotonic", lambda: clock[0])
    fetcher = embedding_download.Fetcher()
    for clock[0] in range(0, 480, 30):
        fetcher.prepare()
    assert tries == [0, 60, 180, 420]
    assert ModelStatus.objects.get().state == "unavailable"
