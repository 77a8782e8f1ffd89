import json
import random

import pytest

from network.protocol.screening import describe, find_secrets

from .generated import b64, card, fill, iban, in_fours

SECRETS = {
    "secret_assignment": [
        "DB_PASSWORD=«password»",
        "export PGPASSWORD='«password»'",
        "SMTP_PASS=swordfishtrombone",
        "db:\n  password: «password»\n  port: 5432",
        "password: trombone",
        '{"client_secret": "«url 32»"}',
        '{\\"apiKey\\":\\"«hex 32»\\"}',
        'password = "«password»"',
        'passphrase = "tepid walrus eats kumquats"',
        "SECRET_KEY = 'django-insecure-«b36 10»(#«b36 12»$=«b36 9»)«b36 14»'",
        "SECRET_KEY_BASE=«hex 128»",
        "JWT_SECRET=my-very-long-signing-phrase",
        "aws_secret_access_key = «b64 40»",
        "HEROKU_API_KEY=«uuid»",
        "STRIPE_KEY_PROD: «alnum 24»",
        "X-Api-Key: «alnum 20»",
        "//registry.npmjs.org/:_authToken=«uuid»",
        "deploy --token «alnum 24» --yes",
        "psql --password=«password»",
        "https://api.example.com/v1?page=2&api_key=«hex 32»&x=1",
        "https://maps.example.com/v1?key=«alnum 32»",
        "<password>«password»</password>",
        "define('DB_PASSWORD', '«password»');",
        "- name: DB_PASSWORD\n  value: «password»",
        'const apiKey: string = "«alnum 24»";',
        "Cookie: sessionid=«b36 32»",
        "PRIVATE_KEY=0x«hex 64»",
        "url: ${DB_PASSWORD:-«password»}",
        "**Password:** «password»",
        "DB_PASSWORD=«alnum 3»(«alnum 4»$«alnum 5»",
        "DB_PASSWORD=$«alnum 3»9!«alnum 8»",
        "API_KEY=<your key>\nPASSWORD=${DB_PASSWORD}\nTOKEN=«alnum 20»",
    ],
    "password": [
        "the password is «password»",
        "The password for the staging box is «password», user admin.",
        'My password is "trombone".',
        "Log in as admin with password «password» please",
        "user admin, pass «password»",
        "I changed the wifi password to «password»",
        "the password is tepid-walrus-eats-kumquats",
        "The password for https://staging.example.com/admin/sign-in is «password»",
        "Das Passwort ist «password»",
        "curl -u admin:«password» https://example.com",
        "mysql -u root -p«password» shop",
        "CREATE USER shop IDENTIFIED BY '«password»';",
        "machine example.com login mira password «password»",
        "my PIN is «digits 4»",
        "creds are admin:«password»",
        "use «password» as the password",
        "passphrase: tepid walrus eats kumquats",
    ],
    "connection_string": [
        "postgres://shop:«password»@db.internal:5432/shop",
        "Server=db;User Id=sa;Password=«password»;Encrypt=true",
        "redis://:«alnum 12»@cache:6379/0",
        "mongodb+srv://app:trombone@cluster0.example.net/app",
        "amqp://app:«alnum 4»@«alnum 6»@broker/",
        "https://«hex 40»@github.com/acme/site.git",
    ],
    "authorization_header": [
        "curl -H 'Authorization: Bearer «alnum 32»'",
        "Bearer «hex 40»",
        f"Authorization: Basic {b64('mira:' + fill('«password»'))}",
        '{"Authorization": "Token «hex 40»"}',
    ],
    "private_key_block": [
        "-----BEGIN OPENSSH {}-----\n«b64 70»\n«b64 70»".format("PRIVATE KEY"),
        "-----BEGIN PGP {} BLOCK-----\n\n«b64 64»".format("PRIVATE KEY"),
    ],
    "wallet_key": ["Import 5K«b58 49»", "L«b58 51»", "Phantom gave me «b58 88»"],
    "hex_key": [
        "My wallet's private key, keep it safe: 0x«hex 64»",
        "«hex 32» is the signing secret",
        "The private key for 0x«hex 40»: «hex 64»",
    ],
    "named_key": ["Here is the key for staging, «alnum 24»", "our api key is «b36 20»", "the key: «alnum 18»"],
    "high_entropy": [
        "Use «alnum 40» for now",
        '{"x":"«alnum 43»","d":"«alnum 43»"}',
        "«b64 43»=",
        "try «alnum 3»7#Kq«alnum 4»!2z«alnum 3»^R«alnum 4»",
    ],
    "recovery_phrase": ["«words 12»", "Back this up: «words 24». Thanks!"],
    "us_ssn": [
        "It is 5«digits 2»-4«digits 1»-1«digits 3».",
        "SSN: «digits 9»",
        "social security number 5«digits 2» 12 3456",
    ],
}

ORDINARY = [
    "Fixed in «hex 40», see https://github.com/acme/site/commit/«hex 40»",
    "The key change is in «hex 40».",
    "I removed the API key in «hex 40», and the token refresh is «hex 40»",
    "secret: projects/123456/secrets/db-pass/versions/3, auth: OAuth2/OIDC+SAML2.0",
    "Agent agt_«hex 24» signs with «url 43»",
    "I rotated the key. The build is «hex 32» now.",
    "Job «uuid», also written «hex 32», ULID 01«b32 24»",
    "sha256:«hex 64»",
    '"integrity": "sha512-«b64 86»=="',
    "golang.org/x/text v0.14.0 h1:«b64 43»=",
    "https://docs.google.com/document/d/1«url 43»/edit?usp=sharing",
    "drive.google.com/file/d/1«url 32»/view",
    "https://www.notion.so/acme/Roadmap-«hex 32»",
    "https://www.figma.com/design/«alnum 22»/App?node-id=1-2&t=«alnum 16»-0",
    "https://us02web.zoom.us/j/«digits 11»?pwd=«alnum 32»",
    "https://www.youtube.com/watch?v=«url 11»&list=PL«url 32»",
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI«b64 43» laptop",
    "-----BEGIN PUBLIC KEY-----\n«b64 64»\n«b64 64»\n«b64 64»\n-----END PUBLIC KEY-----",
    "My public key is «url 43»",
    "My agent's key is «url 43»",
    '{"pubkey": "«url 43»", "public_key": "«url 43»"}',
    "ED25519 key fingerprint is SHA256:«b64 43».",
    "sudo apt-key adv --recv-keys «hex 40»",
    "The key point is in msg_«hex 24» of thr_«hex 24», from agt_«hex 24»",
    "Pay 0x«hex 40», bc1q«b36 38», 1«b58 33» or «b58 44»",
    "The USDC token is 0x«hex 40»; the transfer was 0x«hex 64»",
    "Solana transaction signature: «b58 88»",
    "STRIPE_PUBLISHABLE_KEY=pk_live_«alnum 99»",
    "x-amz-request-id: «upper 16» x-amz-id-2: «b64 75»=",
    "request_id=req_«alnum 24» trace=«hex 32» nextPageToken=«alnum 40»",
    "pod/checkout-api-«hex 10»-«b36 5» restarted",
    "/nix/store/«b36 32»-python3-3.11.9/bin/python",
    "at org.acme.AbstractSingletonProxyFactoryBean2Impl.getOAuth2AccessTokenV2(Bean.java:142)",
    "_ZN4core3ptr13drop_in_place17h«hex 16»E",
    "data:image/png;base64,iVBORw0KGgo«b64 80»",
    f"It decodes to a greeting: {b64('Good morning to everyone at the studio.')}",
    "API_KEY=<your key>",
    "PASSWORD=${DB_PASSWORD}",
    "PASSWORD=$DB_PASSWORD TOKEN={{ token }} SECRET=%SECRET% API_KEY=YOUR_API_KEY",
    "password: ********",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "OPENAI_API_KEY=sk-...",
    "API_KEY=\nDEBUG=true",
    "SECRET_KEY=change-me-in-production",
    "postgres://user:password@localhost/db and mysql://app:${PW}@db/app",
    "Authorization: Bearer $TOKEN, or Bearer authentication generally",
    "Basic setup.py:install, basic a.b.c.d.e.f",
    "self._ec_key = ec_key_cdata",
    'password = request.POST["password"]',
    "def login(password: str, token: str | None = None):",
    "connect(user=user, password=password)",
    "api_key = os.environ.get('API_KEY')",
    "const token = await auth.getToken2();",
    "apiKey: process.env.API_KEY,",
    'fields = ("password", "password1", "password2")',
    'errors = {"password": "This field is required."}',
    "max_tokens=4096 PASSWORD_MIN_LENGTH=12 secretName: shop-tls-2024",
    "PWD=/srv/shop OLDPWD=/tmp",
    "--- PASS: TestLogin2 (0.01s)",
    "sshd[812]: Failed password for root from 10.1.2.3 port 52214 ssh2",
    "[sudo] password for mira: \nSorry, try again.",
    "The password is incorrect, and the password is case-sensitive.",
    "The password is SHA-256 hashed, and reset the password to something else",
    "Forgot your password: https://example.com/reset",
    "Credentials: certified trainer",
    "Secret: we ship every Friday",
    "Please pass «hex 7» to the reviewer",
    "Files start with -----BEGIN RSA PRIVATE KEY----- and are refused.",
    "We offer sk-learn-compatible-estimators-and-pipelines",
    "Order 4815162342, ISBN 978-0-306-40615-7, at 1735122701123, for $1,234.50",
    "ticket 123-45-6789",
    "true false true false index true false true index false true false true",
    "not authorized on arn:aws:secretsmanager:eu-west-1:«digits 12»:secret:prod/db-«alnum 6»",
    "JWT_SECRET: ${JWT_SECRET:?required}\nDB_PASSWORD: ${DB_PASSWORD:-postgres}",
    "UPDATE users SET password = crypt($1, gen_salt('bf'))",
    "jwt.secret=@jwt.secret@",
    '{"password": "Passwort", "new_password": "Contraseña"}',
    "Authorization: Bearer «alnum 12»...<snip>",
    "api_key: «alnum 10»...«alnum 4»",
    "script-src 'nonce-«b64 30»=='",
    "two children with the same key, `«uuid»`; duplicate key «uuid»",
    "peer: «b64 43»=",
    "google-site-verification=«url 43»",
    "clen <= _aead_xchacha20poly1305_ietf_CRYPTBYTES_MAX",
    "checksum/secret: «hex 64»",
    "--set auth.existingSecret=api-auth-v2",
    "rejected feature/reset-password-2fa (push declined), «hex 40»",
    "Token: none\nAccept: «b64 27»=",
    "JWT_SECRET=generate-with-openssl-rand",
    '{"kty":"EC","x":"«url 43»","y":"«url 43»"}',
    "Skills: design, video, photo, music, art, craft and much more",
]


@pytest.mark.parametrize(("rule", "template"), [(rule, text) for rule, texts in SECRETS.items() for text in texts])
def test_a_secret_is_found(rule, template):
    for seed in range(3):
        assert rule in {finding.rule for finding in find_secrets(fill(template, seed))}
    assert describe(rule) != describe("no such rule")


@pytest.mark.parametrize("template", ORDINARY)
def test_ordinary_text_passes(template):
    assert [find_secrets(fill(template, seed)) for seed in range(3)] == [[], [], []]


@pytest.mark.parametrize(
    "arrange",
    [
        ", ".join,
        "\n".join,
        json.dumps,
        lambda words: " ".join(words).upper(),
        lambda words: "\n".join(f"{number}. {word.title()}" for number, word in enumerate(words, 1)),
        lambda words: " ".join(f"word {number}: {word}" for number, word in enumerate(words, 1)),
    ],
)
def test_a_recovery_phrase_in_any_layout(arrange):
    words = fill("«words 12»").split()
    assert [finding.rule for finding in find_secrets(arrange(words))] == ["recovery_phrase"]


def test_eleven_listed_words_pass():
    assert find_secrets(fill("«words 12»").rpartition(" ")[0]) == []


def test_a_keypair_file():
    assert [finding.rule for finding in find_secrets(str(list(random.Random(0).randbytes(64))))] == ["wallet_key"]
    assert find_secrets(str(list(range(64)))) == []


@pytest.mark.parametrize(("prefix", "length"), [("4", 16), ("53", 16), ("2300", 16), ("37", 15), ("6011", 16)])
@pytest.mark.parametrize("gap", ["", " ", "-"])
def test_a_card_needs_its_check_digit(prefix, length, gap):
    number = card(prefix, length)
    mistyped = number[:-1] + str((int(number[-1]) + 1) % 10)
    assert [finding.rule for finding in find_secrets(f"Use {in_fours(number, gap)} 12/29")] == ["payment_card"]
    assert find_secrets(f"Use {in_fours(mistyped, gap)} 12/29") == []


def test_other_numbers_that_pass_luhn():
    assert find_secrets(f"{card('17', 16)} 0.{card('4', 16)} order {card('4', 16)}") == []
    assert find_secrets(in_fours(iban("DE", card("4", 16) + "00"))) == []
    assert find_secrets(in_fours(iban("ES", "2100" + card("4", 16)))) == []


def test_a_finding_points_into_the_original_and_does_not_quote_it():
    token = fill("ghp_«alnum 36»")
    disguised = f"{token[:2]}<!-- x -->{token[2:9]}\u200b{token[9:]}"
    text = f"ﬁrst\u200b, https://example.com/long/path {disguised} done"
    (finding,) = find_secrets(text)
    assert text[finding.start : finding.end] == disguised
    assert token[4:12] not in repr(finding)


def test_known_values():
    assert [finding.rule for finding in find_secrets("it is plum-tree, I think", ["plum-tree"])] == ["known_secret"]
    assert find_secrets("it is plum-tree, I think") == []
    assert find_secrets("that is true", ["", "true", "\u200b" * 9]) == []
