"""The first start on a machine, against a hub on loopback that serves the real model's files."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache

from network.matching.model_files import CHECKSUMS, REVISION, WEIGHTS
from tests.support.agents import Agent
from tests.support.owners import Owner
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database


class Hub(ThreadingHTTPServer):
    def __init__(self, model):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.model, self.is_up, self.may_finish = model, True, threading.Event()


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.partition(f"/resolve/{REVISION}/")[2]
        if not (self.server.is_up and name):
            self.send_error(404)
            return b""
        content = Path(try_to_load_from_cache(self.server.model, name, revision=REVISION)).read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", CHECKSUMS[name])
        self.send_header("X-Repo-Commit", REVISION)
        self.end_headers()
        return content

    def do_GET(self):
        content = self.do_HEAD()
        half = len(content) // 2
        self.wfile.write(content[:half])
        if self.path.endswith(WEIGHTS):
            self.server.may_finish.wait(60)
        self.wfile.write(content[half:])

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(processes, model_name):
    with Hub(model_name) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        processes.env |= {
            "CHAPERONE_EMBEDDING_MODEL": model_name,
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(processes.folder / "models"),
        }
        yield server
        server.may_finish.set()
        server.shutdown()


def cast(processes):
    owner = Owner(processes.url).sign_up()
    seeker, by_words, by_meaning = (Agent(processes.url, name).join() for name in ("seeker", "words", "meaning"))
    by_words.publish(offers=["Leaking sinks fixed"])
    by_meaning.publish(offers=["Plumbing repairs"])
    owner.claim(seeker).publish(needs=["Someone to fix my leaking sink"])
    return seeker, lambda: owner.visit("/agents/seeker/matches/").text


def test_words_match_during_the_download_and_meaning_after_it(processes, hub):
    processes.serve()
    seeker, matches_page = cast(processes)
    eventually(lambda: "% downloaded" in processes.log)
    assert "The matching model is downloading" in matches_page()
    assert seeker.matched() == ["words"]
    hub.may_finish.set()
    eventually(lambda: seeker.matched() == ["words", "meaning"])
    assert "words alone" not in matches_page()


def test_a_download_does_not_hold_up_a_stop(processes, hub):
    server = processes.serve()
    eventually(lambda: "% downloaded" in processes.log)
    server.terminate()
    assert server.wait(20) == 0


def test_without_the_hub_it_starts_matches_by_words_and_says_so(processes, hub):
    hub.is_up = False
    processes.serve()
    seeker, matches_page = cast(processes)
    eventually(lambda: "matched by words. Next try in 1 min" in processes.log)
    assert seeker.matched() == ["words"]
    eventually(lambda: "could not be loaded" in matches_page())
    assert "Traceback" not in processes.log
