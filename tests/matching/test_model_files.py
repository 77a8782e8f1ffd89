"""Damaged, copied and other models, against a hub on loopback that serves the real model's files."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from network.actions.discovery.embedding_download import Fetcher
from network.matching import embedding, model_files
from network.matching.model_files import CHECKSUMS, NAME, REVISION, TOKENIZER, WEIGHTS
from network.models import ModelStatus
from network.queries import embeddings

pytestmark = pytest.mark.one_database


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.partition(f"/resolve/{REVISION}/")[2]
        size = self.server.files[name].stat().st_size
        self.send_response(200)
        for header, value in {"Content-Length": size, "ETag": CHECKSUMS[name], "X-Repo-Commit": REVISION}.items():
            self.send_header(header, value)
        self.end_headers()
        return name

    def do_GET(self):
        self.server.fetched.append(name := self.do_HEAD())
        with self.server.files[name].open("rb") as file:
            shutil.copyfileobj(file, self.wfile)

    def log_message(self, *args):
        pass


@pytest.fixture
def published(model_name):
    return dict(zip((TOKENIZER, WEIGHTS), model_files.find(model_name), strict=True))


@pytest.fixture
def hub(published, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.fetched = published, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(embeddings, "_embedders", {})
        yield server
        server.shutdown()


def test_a_worker_fetches_the_pinned_revision_and_then_only_a_damaged_file(hub, site, settings):
    settings.EMBEDDING_MODEL = NAME
    model_files.download(lambda percent: None)
    assert hub.fetched == [TOKENIZER, WEIGHTS]
    (tokenizer := model_files.find(NAME).tokenizer).write_bytes(tokenizer.read_bytes()[:-4] + b"oops")
    with pytest.raises(model_files.Damaged, match=TOKENIZER):
        embedding.load(NAME)
    Fetcher().prepare()
    assert (hub.fetched[2:], ModelStatus.objects.get(name=NAME).state) == ([TOKENIZER], "ready")


def test_the_encoder_gives_the_same_vectors_as_pytorch_in_any_batch(model_name):
    by_transformers = [[0.0581, 0.0199], [0.0484, 0.0527], [-0.0006, 0.0836]]  # the first two numbers of each
    model, texts = embedding.load(model_name), ["Logo design", "ソフトウェアエンジニア", "Fix my leaking sink " * 100]
    vectors = model.embed(texts)
    assert [vector[:2].tolist() for vector in vectors] == [pytest.approx(each, abs=1e-3) for each in by_transformers]
    assert model.embed(texts[:1])[0] == pytest.approx(vectors[0], abs=1e-5)


def test_a_folder_serves_only_if_it_holds_the_same_files(published, tmp_path):
    for name, path in published.items():
        (tmp_path / name).symlink_to(path)
    assert embedding.load(str(tmp_path)).embed(["Logo design"])[0].shape == (384,)
    (tmp_path / WEIGHTS).unlink()
    (tmp_path / WEIGHTS).write_bytes(b"another model's weights")
    assert (model_files.is_calibrated(str(tmp_path)), embedding.load(str(tmp_path))) == (False, None)


def test_a_model_without_calibration_is_not_fetched_and_the_page_says_so(hub, settings, pair, olive, ada):
    settings.EMBEDDING_MODEL = "intfloat/e5-small-v2"
    Fetcher().prepare()
    assert (hub.fetched, ada.matched()) == ([], ["bob"])
    assert "by words alone, because its operator has chosen a model" in olive.visit("/agents/ada/matches/").text
