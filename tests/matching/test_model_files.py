"""Large and damaged models, against a hub on loopback that serves the real model's weights."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import constants

from network.actions.discovery.embedding_download import Fetcher
from network.matching import embedding, model_files
from network.matching.model_files import TOKENIZER, WEIGHTS
from network.models import ModelStatus
from network.queries import index

pytestmark = pytest.mark.one_database

MODEL, DATA = "acme/large", "onnx/tensors.bin"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.partition("/resolve/main/")[2]
        content, checksum = self.server.files[name]
        self.send_response(200)
        for header, value in {"Content-Length": len(content), "ETag": checksum, "X-Repo-Commit": "0" * 40}.items():
            self.send_header(header, value)
        self.end_headers()
        return name

    def do_GET(self):
        self.server.fetched.append(name := self.do_HEAD())
        self.wfile.write(self.server.files[name][0])

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def published(model_name, tmp_path_factory):
    """The real model with its tensors in a file of their own, as one over 2 GB has them."""
    real, folder = model_files.find(model_name), tmp_path_factory.mktemp("model")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.optimized_model_filepath = str(folder / "model.onnx")
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "tensors.bin")
    onnxruntime.InferenceSession(str(real.weights), options)
    large = {name: (folder / name.removeprefix("onnx/")).read_bytes() for name in (WEIGHTS, DATA)}
    small = real.tokenizer.read_bytes()
    files = {name: (content, hashlib.sha256(content).hexdigest()) for name, content in large.items()}
    files[TOKENIZER] = small, hashlib.sha1(b"blob %d\0%s" % (len(small), small)).hexdigest()
    return files, embedding.load(model_name).embed(["Logo design"])[0]


@pytest.fixture
def hub(published, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.fetched, server.vector = published[0], [], published[1]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        server.snapshot = tmp_path / "models--acme--large" / "snapshots" / ("0" * 40)
        yield server
        server.shutdown()


def download():
    embedding.download(MODEL, lambda percent: None)


def works(hub):
    return np.allclose(embedding.load(MODEL).embed(["Logo design"])[0], hub.vector, atol=1e-5)


def test_tensors_beside_the_weights_are_fetched_and_load_from_any_folder(hub, tmp_path):
    download()
    assert (hub.fetched, works(hub)) == ([TOKENIZER, WEIGHTS, DATA], True)
    blob = (hub.snapshot / DATA).resolve()  # as the cache's store for files that models share has it
    blob.symlink_to(blob.rename(tmp_path / "elsewhere"))
    assert works(hub)
    (hub.snapshot / DATA).unlink()
    assert embedding.load(MODEL) is None


def test_each_damaged_file_is_fetched_again_and_no_other(hub):
    download()
    damages = {TOKENIZER: lambda data: b"", WEIGHTS: lambda data: data[:1000], DATA: lambda data: data[:-4] + b"oops"}
    for name, damage in damages.items():
        (hub.snapshot / name).write_bytes(damage(hub.files[name][0]))
        with pytest.raises(model_files.Damaged, match=name):
            embedding.load(MODEL)
        hub.fetched.clear()
        download()
        assert hub.fetched == [name]
    assert works(hub)


def test_a_worker_mends_a_truncated_model_in_a_cache_without_links(hub, site, settings, monkeypatch):
    download()
    (hub.snapshot / WEIGHTS).unlink()
    (hub.snapshot / WEIGHTS).write_bytes(hub.files[WEIGHTS][0][:1000])
    monkeypatch.setattr(index, "_embedders", {})
    settings.EMBEDDING_MODEL = MODEL
    Fetcher().prepare()
    assert ModelStatus.objects.get(name=MODEL).state == ModelStatus.State.READY


def test_nothing_is_fetched_without_onnxruntime(hub, site, settings, monkeypatch, caplog):
    monkeypatch.setattr(embedding, "has_runtime", lambda: False)
    settings.EMBEDDING_MODEL = MODEL
    Fetcher().prepare()
    assert (hub.fetched, "onnxruntime is not installed" in caplog.text) == ([], True)
