"""Settings that are URLs: passwords with punctuation, and the TLS that mail servers and Redis get."""

import asyncio
import secrets
import ssl
from contextlib import closing
from urllib.parse import quote

import kombu
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink
from channels_redis.utils import create_pool
from django.core import mail
from django.core.exceptions import ImproperlyConfigured
from redis import RedisError
from redis import asyncio as async_redis

from chaperone import environment
from chaperone.doctor import services
from chaperone.doctor.findings import Fault
from tests.support.certificates import self_signed
from tests.support.processes import is_listening, unused_port
from tests.support.services import program
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database

READERS = {
    "EMAIL_URL": ("smtp+tls://post:{}@127.0.0.1:587", environment.email),
    "DATABASE_URL": ("postgres://post:{}@127.0.0.1/name", lambda: environment.database(None)),
    "REDIS_URL": ("redis://post:{}@127.0.0.1:6379/0", environment.redis_url),
    "CHAPERONE_URL": ("https://post:{}@127.0.0.1", environment.public_url),
    "CHAPERONE_EXTRACT_URL": ("https://post:{}@127.0.0.1/v1", lambda: environment.model_url("CHAPERONE_EXTRACT_URL")),
    "CHAPERONE_OIDC_URL": ("https://post:{}@127.0.0.1", environment.oidc),
    "CHAPERONE_RPC_URL": ("https://post:{}@127.0.0.1", environment.wallet),
}
AMBIGUOUS = ["2024#Winter", "2024/Winter", "2024?Winter", "#Winter", "a@b/Winter", "Winter#1", "[Winter", "5%beWinter"]


@pytest.mark.parametrize("name", READERS)
def test_a_password_that_could_be_misread_is_refused_and_not_repeated(monkeypatch, name):
    monkeypatch.setenv("CHAPERONE_WALLET", "on")
    template, read = READERS[name]
    for password in AMBIGUOUS:
        monkeypatch.setenv(name, template.format(password))
        with pytest.raises(ImproperlyConfigured, match=f"^{name} .*Percent-encode") as refusal:
            read()
        assert "Winter" not in str(refusal.value)


@pytest.mark.parametrize("typed", [*(quote(password, safe="") for password in AMBIGUOUS), "a@b", "a:b;c+d e", "100%"])
def test_any_other_password_reaches_each_client_whole(monkeypatch, typed):
    for name, (template, _) in list(READERS.items())[:3]:
        monkeypatch.setenv(name, template.format(typed))
    meant = next((password for password in AMBIGUOUS if quote(password, safe="") == typed), typed)
    assert environment.email()["EMAIL_HOST_PASSWORD"] == meant
    assert environment.database(None)["PASSWORD"] == meant
    assert kombu.Connection(environment.redis_url()).password == meant
    assert create_pool({"address": environment.redis_url()}).connection_kwargs["password"] == meant


def test_an_at_sign_that_is_no_part_of_a_password_is_kept(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://127.0.0.1:5432/name?user=me@corp")
    assert environment.database(None)["OPTIONS"]["user"] == "me@corp"
    monkeypatch.setenv("DATABASE_URL", "sqlite:////home/me@corp/data.sqlite3")
    assert str(environment.database(None)["NAME"]) == "/home/me@corp/data.sqlite3"
    monkeypatch.setenv("CHAPERONE_EXTRACT_URL", "http://127.0.0.1:8080/@team/v1")
    assert environment.model_url("CHAPERONE_EXTRACT_URL") == "http://127.0.0.1:8080/@team/v1/chat/completions"


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("CHAPERONE_EXTRACT_URL", "https://me:word@127.0.0.1/v1", "no user name or password"),
        ("CHAPERONE_EXTRACT_URL", "http:///v1", "should look like"),
        ("DATABASE_URL", "sqlite://data/network.sqlite3", "sqlite:////absolute/path"),
        ("DATABASE_URL", "postgres://127.0.0.1/name?password=a#b", "Percent-encode"),
        ("EMAIL_URL", "smtp://127.0.0.1:2525/?tls=True", "takes no options"),
        ("EMAIL_URL", "smtp://me:word@", "name a host"),
        ("EMAIL_URL", "smtps://me:wörd@127.0.0.1", "ASCII"),
        ("REDIS_URL", "redis://127.0.0.1/cache", "number of a database"),
        ("REDIS_URL", "redis://127.0.0.1/0?ssl=true", "rediss://"),
        ("REDIS_URL", "rediss://127.0.0.1/0?ssl_cert_reqs=requierd", "an option"),
    ],
)
def test_a_url_that_cannot_work_stops_the_start(monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=f"^{name} .*{said}"):
        READERS[name][1]()


@pytest.mark.parametrize(
    ("url", "security"),
    [
        ("smtps://user:word@127.0.0.1:465", "EMAIL_USE_SSL"),
        ("smtps://127.0.0.1", "EMAIL_USE_SSL"),
        ("smtp+tls://127.0.0.1:465", "EMAIL_USE_SSL"),
        ("smtp://127.0.0.1:465", "EMAIL_USE_SSL"),
        ("smtp+tls://127.0.0.1:2525", "EMAIL_USE_TLS"),
        ("smtps://127.0.0.1:587", "EMAIL_USE_TLS"),
        ("smtp://user:word@127.0.0.1:587", "EMAIL_USE_TLS"),
        ("smtp://127.0.0.1:1025", None),
    ],
)
def test_the_scheme_and_the_port_choose_the_mail_servers_tls(monkeypatch, url, security):
    monkeypatch.setenv("EMAIL_URL", url)
    chosen = [name for name in ("EMAIL_USE_SSL", "EMAIL_USE_TLS") if environment.email().get(name)]
    assert chosen == ([security] if security else [])


def test_smtps_reaches_a_server_that_speaks_tls_from_the_first_byte(monkeypatch, settings, tmp_path):
    certificate, tls = self_signed(tmp_path, "localhost"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    server = Controller(Sink(), hostname="127.0.0.1", port=unused_port(), ssl_context=tls)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("EMAIL_URL", f"smtps://localhost:{server.port}")
    for name, value in environment.email().items():
        setattr(settings, name, value)
    server.start()
    try:
        assert mail.send_mail("A test", "Hello.", None, ["olive@example.org"]) == 1
    finally:
        server.stop()


@pytest.mark.slow
def test_every_connection_to_redis_checks_its_certificate(monkeypatch, settings, processes, tmp_path):
    certificate, port, password = self_signed(tmp_path, "localhost"), unused_port(), f"{secrets.token_hex(8)};"
    tls = ["--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", certificate]
    plain = ["--bind", "127.0.0.1", "--port", "0", "--save", "", "--requirepass", password]
    processes.start(program("redis-server"), *plain, *tls, "--tls-auth-clients", "no")
    eventually(lambda: is_listening(port))

    def who_connects(host, options=""):
        monkeypatch.setenv("REDIS_URL", f"rediss://:{password}@{host}:{port}/0{options}")
        settings.REDIS_URL = environment.redis_url()
        return [connects(client, settings.REDIS_URL) for client in (broker, channel_layer, doctor)]

    assert who_connects("localhost", f"?ssl_ca_certs={certificate}") == [True] * 3
    assert who_connects("localhost") == [False] * 3
    assert who_connects("127.0.0.1", f"?ssl_ca_certs={certificate}") == [False] * 3
    assert who_connects("localhost", "?ssl_cert_reqs=CERT_NONE") == [True] * 3


def connects(client, url):
    try:
        client(url)
    except (RedisError, Fault) as error:
        if "CERTIFICATE_VERIFY_FAILED" not in str(error):
            raise
        return False
    return True


def broker(url):
    with closing(kombu.Connection(url)) as connection:
        connection.channel().client.ping()


def channel_layer(url):
    async def ping():
        async with async_redis.Redis.from_pool(create_pool({"address": url})) as client:
            await client.ping()

    asyncio.run(ping())


def doctor(_url):
    services.redis()
