"""The nginx recipe, with TLS; and what the doctor says of it with each usual mistake in it."""

import ssl

import httpx
import pytest
from websockets.sync.client import connect

from chaperone import doctor
from tests.support.agents import Agent, error
from tests.support.certificates import self_signed
from tests.support.owners import Owner
from tests.support.processes import ROOT, Processes, is_listening, unused_port
from tests.support.services import program
from tests.support.waiting import eventually

pytestmark = [pytest.mark.one_database, pytest.mark.slow]

_NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{ client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .; {} }}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Processes(tmp_path_factory.mktemp("proxied"))
    server.public_port, server.certificate = unused_port(), self_signed(server.folder, "localhost")
    server.public_url = f"https://localhost:{server.public_port}"
    server.serve(CHAPERONE_URL=server.public_url, CHAPERONE_TRUSTED_PROXIES="127.0.0.1", CHAPERONE_LIMIT_SCALE="0.05")
    yield server
    server.end_all()


@pytest.fixture
def nginx(server, processes):
    def start(mistake=("", "")):
        recipe = (ROOT / "deploy/nginx.conf").read_text()
        for old, new in [
            mistake,
            ("127.0.0.1:8000", f"127.0.0.1:{server.port}"),
            ("listen 443", f"listen 127.0.0.1:{server.public_port}"),
            *(
                (f"/etc/letsencrypt/live/agents.example.org/{file}.pem", str(server.certificate))
                for file in ("fullchain", "privkey")
            ),
        ]:
            assert old in recipe or "127.0.0.1:8000" in mistake
            recipe = recipe.replace(old, new)
        (processes.folder / "nginx.conf").write_text(_NGINX.format(recipe))
        processes.start(program("nginx"), "-p", processes.folder, "-c", "nginx.conf", "-e", "stderr")
        eventually(lambda: is_listening(server.public_port))

    return start


@pytest.fixture
def examine(server, settings, monkeypatch, capsys, db):
    settings.PUBLIC_URL, settings.SECRET_KEY = server.public_url, (server.folder / "data/secret_key").read_text()
    monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))

    def examine():
        doctor.examine(None)
        return "Public URL" + capsys.readouterr().out.partition("Public URL")[2]

    return examine


def test_agents_pages_and_sockets_work_through_it(server, nginx, examine):
    nginx()
    tls = ssl.create_default_context(cafile=server.certificate)
    owner, agent = Owner(server.public_url), Agent(server.public_url)
    owner.http = httpx.Client(base_url=server.public_url, verify=tls, headers=owner.http.headers, follow_redirects=True)
    agent.http = httpx.Client(base_url=server.public_url, verify=tls)
    owner.sign_up().claim(agent.join())
    cookie = {"Cookie": f"sessionid={owner.http.cookies['sessionid']}"}
    address = f"wss://localhost:{server.public_port}/live/"
    with connect(address, origin=server.public_url, additional_headers=cookie, ssl=tls, proxy=None) as socket:
        agent.ask("May I?")
        assert socket.recv(timeout=20) == "changed"
    assert agent.search("caf%C3%A9%2Fbar") == []
    assert agent.upload("rows.txt", b"A row.\n" * 300_000)["size"] == 2_100_000
    assert error(agent.try_upload("rows.txt", b"A row.\n" * 1_500_000)) == "413 too_large"
    assert "FAULT" not in examine()


def test_a_forwarded_address_counts_only_from_the_proxy(server):
    def registrations(source):
        """Of 4 that each claim an address of their own, where one address may make 3."""
        agents = [Agent(server.url) for _ in range(4)]
        for number, agent in enumerate(agents):
            transport = httpx.HTTPTransport(local_address=source, verify=False)
            agent.http = httpx.Client(
                base_url=server.url, transport=transport, headers={"X-Forwarded-For": f"192.0.2.{number}"}
            )
        return sum(agent.try_register().is_success for agent in agents)

    assert (registrations("127.0.0.1"), registrations("127.0.0.9")) == (4, 3)


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (("127.0.0.1:8000", "127.0.0.1:1"), "answers 502"),
        (("location / {", "location / { return 301 https://localhost/;"), "redirects"),
        (("location / {", "location / { return 200 'Welcome';"), "is no Chaperone with this secret key"),
        (("proxy_set_header Host $http_host;", ""), "Host arrives as chaperone"),
        (("http://chaperone;", "http://chaperone/;"), "end proxy_pass with no slash"),
        (("proxy_set_header X-Forwarded-For $remote_addr;", ""), "anyone can forge an address"),
        (("location / {", "location / { proxy_bind 127.0.0.9;"), "Add 127.0.0.9 to CHAPERONE_TRUSTED_PROXIES"),
        (("location / {", "location / { proxy_set_header Origin '';"), "drops Origin"),
        (("proxy_set_header Upgrade $http_upgrade;", ""), "pass Upgrade and Connection on"),
    ],
)
def test_the_doctor_names_a_mistake_in_it(nginx, examine, mistake, said):
    nginx(mistake)
    report = examine()
    assert (said in report, report.count("Cure:")) == (True, 1), report


def test_the_doctor_names_a_silent_address_a_bad_certificate_and_a_server_that_has_another(
    server, nginx, examine, settings, monkeypatch
):
    assert "Nothing answers" in examine()
    nginx()
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "TLS fails" in examine()
    settings.PUBLIC_URL = server.url
    assert f"Start it with CHAPERONE_URL={server.url}" in examine()
