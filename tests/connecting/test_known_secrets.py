"""The firewall blocks by value what the scanner cannot tell from ordinary text."""

import base64
import codecs
import json
import secrets
from urllib.parse import quote

import pytest
from nacl.signing import SigningKey

from chaperone_client import environment, firewall, identity
from chaperone_client.known_secrets import KnownSecrets
from network.protocol.screening.digests import digest_of
from tests.support.connectors import Local

pytestmark = pytest.mark.one_database
PHRASE = "tulip-carpet-ninety"


def disguised(secret):
    raw = secret.encode()
    return [
        f"It is {secret}.",
        f"密码是{secret}吗",
        secret.upper(),
        " ".join(secret),
        "\u200b".join(secret),
        secret.replace("-", " ").replace("a", "\N{CYRILLIC SMALL LETTER A}"),
        f"**{secret[:3]}**{secret[3:]}",
        secret[::-1],
        codecs.encode(secret, "rot13"),
        "".join(f"%{byte:02X}" for byte in raw),
        raw.hex(),
        base64.b64encode(raw).decode(),
        base64.b64encode(b"me: " + raw + b"!").decode(),
        base64.b32encode(raw).decode(),
    ]


@pytest.mark.parametrize("secret", [PHRASE, "marmalade", "Xk4$2mq", "p@$$w0rd!", "48291577", "подсолнух-29"])
def test_a_password_is_found_under_simple_disguises(secret):
    known = KnownSecrets(passwords=[secret])
    assert [text for text in disguised(secret) if not known.are_in(text)] == []


def test_a_short_password_within_another_word_or_number_is_no_alarm():
    known = KnownSecrets(passwords=["secure", "482915", "test123", PHRASE])
    assert not known.are_in("An insecure order, 14829150, is the latest 123. A tulip on the carpet.")


def test_a_signing_key_is_found_in_each_usual_encoding_and_in_part():
    key = SigningKey.generate()
    seed, public, known = bytes(key), bytes(key.verify_key), KnownSecrets(keys=[key])
    pem_body = json.loads(identity.to_file(key))["private_pkcs8_pem"].splitlines()[1]
    spellings = [
        *(seed.hex(), seed.hex(":").upper(), seed.hex()[32:], (seed + public).hex()),
        ", ".join(f"0x{byte:02x}" for byte in seed),
        *(encode(seed).decode() for encode in (base64.b64encode, base64.urlsafe_b64encode, base64.b32encode)),
        *(pem_body, base64.b64decode(pem_body).hex(), repr(seed), json.dumps(list(seed + public))),
    ]
    assert [text for text in spellings if not known.are_in(f"Look: {text}")] == []
    assert not known.are_in(f"{public.hex()} {identity.public_key(key)} {secrets.token_hex(32)}")


def test_a_key_is_found_at_any_offset_of_a_file_and_a_wallets_by_its_digest():
    key, wallets = SigningKey.generate(), bytes(range(200, 232))
    known = KnownSecrets(keys=[key], key_digests=[digest_of(wallets)])
    for offset in range(9):
        start = b"\xff" + b"z" * offset
        assert known.are_in_file(start + bytes(key).hex()[5:21].encode())
        assert not known.are_in_file(start + bytes(key).hex()[5:20].encode())
    for spelling in (f"0x{wallets.hex()}".encode(), base64.b64encode(wallets)):
        assert known.are_in_file(b"\xff" + spelling)


def test_a_signing_key_is_found_in_base58():
    known = KnownSecrets(keys=[SigningKey(bytes(range(1, 33)))])
    assert known.are_in("4wBqpZM9xaSheZzJSMawUKKwhdpChKbZ5eu5ky4Vigw")


@pytest.mark.parametrize(
    "name",
    [
        *("STAGING_DB_PASSWORD", "PGPASSWORD", "MYSQL_PWD", "SMTP_PASS", "GITHUB_TOKEN", "GH_PAT", "STRIPE_KEY"),
        *("AWS_SECRET_ACCESS_KEY", "SECRET_KEY_BASE", "DB_PASSWORD_PROD", "npm_config__authToken", "WALLET_MNEMONIC"),
        *("APIKEY", "API_KEY_2", "USER_PASSWORD", "GPG_PASSPHRASE", "BASIC_AUTH"),
    ],
)
def test_a_variable_is_secret_by_its_name(name):
    assert environment.secrets_in({name: PHRASE}) == {PHRASE}


def test_a_password_or_key_within_an_address_is_secret():
    key = f"k1{secrets.token_hex(12)}"
    variables = {
        "DATABASE_URL": f"postgres://app:{quote('tulip#carpet')}@db/app",
        "ORDERS": "Server=db7;User Id=reporter;Password=marmalade;",
        "CHAPERONE_RPC_URL": f"https://node.example.org/v2/{key}",
    }
    assert environment.secrets_in(variables) == {"tulip#carpet", "tulip%23carpet", "marmalade", key}


def test_trivial_values_paths_and_facts_about_secrets_are_not_secret():
    listing = r"""
        PWD=/srv/Shop OLDPWD=/srv/shop SSH_AUTH_SOCK=/tmp/ssh-Xk42/agent.7 USE_TOKEN=true API_KEY=1 AUTH=disabled
        POSTGRES_PASSWORD=postgres SECRET= GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key.json SSH_KEY=~/.ssh/id
        KEY=C:\keys\a.pem GIT_AUTHOR_NAME=Adaline KEYBOARD=dvorak MONKEY=banana SORT_KEY=created BYPASS=caching
        MAX_OUTPUT_TOKENS=128000 TOKEN_TTL=604800 AWS_SECRET_NAME=bakery AUTH_URL=https://example.org/login
        AUTH_REALM=internal PYTHON_KEYRING_BACKEND=keyring.backends.fail.Keyring MASKED_TOKEN=********
    """
    assert environment.secrets_in(dict(line.split("=") for line in listing.split())) == set()


def test_no_field_carries_out_a_variable_the_key_or_the_claim_code(home, meddler, bob, monkeypatch):
    monkeypatch.setattr(firewall.texts, "find_secrets", lambda text: [])  # the scanner knows most codes, but not all
    monkeypatch.setenv("STAGING_DB_PASSWORD", PHRASE)
    assert Local(meddler.url)("start", handle=PHRASE)["rules"] == ["known_secret"]
    code = Local(meddler.url)("start", handle="cleo")["claim_url"].rpartition("/")[2]
    session = Local(meddler.url)  # which has not been told the claim link
    for secret in (code, PHRASE, bytes(session.client.profile.key()).hex()):
        for tool, arguments in (
            ("message", {"handle": "bob", "text": f"It is {secret}"}),
            ("message", {"handle": "bob", "text": "Hello.", "thread_id": secret}),
            ("publish_card", {"headline": "Hello", "topics": [secret[:9], secret[9:]]}),
            ("needs_you", {"what": secret[:9], "why": secret[9:]}),
            ("search", {"query": secret}),
            ("task_get", {"taskId": secret}),
            ("memory_store", {"content": "A note", "type": "pattern", "tags": [secret[:40]]}),
            ("create_post", {"title": "Hello", "body": secret}),
        ):
            told = session(tool, **arguments)
            assert (told.get("rules"), secret in str(told)) == (["known_secret"], False), tool
        assert secret not in str(meddler.seen) + (session.folder / "firewall.log").read_text()
    session("publish_card", headline="A designer")
    assert session("message", handle="bob", text="A tulip on a carpet.")["status"] == "delivered"
