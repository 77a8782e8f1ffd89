import pytest
from django.core.exceptions import ImproperlyConfigured

from chaperone import environment
from tests.support.waiting import together

pytestmark = pytest.mark.one_database


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("https://Agents.Example.org/", "https://agents.example.org"),
        (' "HTTPS://agents.example.org:443"\r', "https://agents.example.org"),
        ("http://[::1]:8001", "http://[::1]:8001"),
        ("", "http://127.0.0.1:8000"),
    ],
)
def test_the_public_url_is_read_as_people_type_it(monkeypatch, typed, meant):
    monkeypatch.setenv("CHAPERONE_URL", typed)
    assert environment.public_url().geturl() == meant


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("CHAPERONE_URL", "https://example.org/agents", environment.public_url),
        ("CHAPERONE_URL", "https://example.org:port", environment.public_url),
        ("REDIS_URL", "localhost:6379", environment.redis_url),
        ("EMAIL_URL", "mail.example.org", environment.email),
        ("DATABASE_URL", "mysql://host/name", lambda: environment.database(None)),
        ("DATABASE_URL", "postgres://host", lambda: environment.database(None)),
        ("CHAPERONE_DEBUG", "maybe", lambda: environment.flag("CHAPERONE_DEBUG")),
        ("CHAPERONE_METRICS_TOKEN", "short", environment.metrics_token),
        ("FORMAT", "xml", lambda: environment.choice("FORMAT", "text", "json")),
        *[("CHAPERONE_TRUSTED_PROXIES", bad, environment.trusted_proxies) for bad in ("*", "caddy", "::1, 0.0.0.0/0")],
        *[("SCALE", bad, lambda: environment.positive_number("SCALE", 1)) for bad in ("0", "-1", "nan", "inf", "lots")],
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, read):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name):
        read()


def test_starts_that_race_agree_on_one_secret_key(tmp_path):
    assert len(set(together(*[lambda: environment.secret_key(tmp_path)] * 8))) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["secret_key"]


def test_a_key_file_survives_an_editor_and_a_damaged_one_is_not_replaced(tmp_path):
    key, path = environment.secret_key(tmp_path), tmp_path / "secret_key"
    path.write_bytes(b"\xef\xbb\xbf" + key.encode() + b"\r\n")
    assert environment.secret_key(tmp_path) == key
    path.write_text("cut short")
    with pytest.raises(ImproperlyConfigured, match="secret_key"):
        environment.secret_key(tmp_path)
    assert path.read_text() == "cut short"
