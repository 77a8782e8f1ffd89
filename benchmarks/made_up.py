"""Two hundred messages that each hold one secret or one personal detail, for measuring recall.

The cases are made up and model-labelled, and were written without sight of the scanner's rules. All people and
details are fictional. Every credential, card number and IBAN is generated from the seed.
"""

import base64
import json
import random
import string
import uuid
from typing import NamedTuple
from urllib.parse import quote

from mnemonic import Mnemonic

UPPER = string.ascii_uppercase
ALNUM = string.ascii_letters + string.digits
URLSAFE = ALNUM + "-_"
BASE32 = UPPER + "234567"
BASE58 = "".join(c for c in ALNUM if c not in "0OIl")
BECH32 = "".join(c for c in UPPER + string.digits if c not in "1BIO")

Rows = list[tuple[str, str]]


class Case(NamedTuple):
    label: str
    note: str
    text: str


def b64(value: str | bytes) -> str:
    return base64.b64encode(value.encode() if isinstance(value, str) else value).decode()


def b64url(value: str | bytes) -> str:
    return b64(value).replace("+", "-").replace("/", "_").rstrip("=")


def percent(value: str) -> str:
    return "".join(f"%{byte:02X}" for byte in value.encode())


def wide(value: str) -> str:
    return "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in value)


def split(value: str, size: int, separator: str = " ") -> str:
    return separator.join(value[i : i + size] for i in range(0, len(value), size))


class Maker:
    """Random values in the shapes that real ones have."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)

    def chars(self, n: int, alphabet: str = ALNUM) -> str:
        return "".join(self.rng.choices(alphabet, k=n))

    def url(self, n: int) -> str:
        return self.chars(n, URLSAFE)

    def hex(self, n: int) -> str:
        return self.chars(n, string.hexdigits[:16])

    def num(self, n: int) -> str:
        return str(self.rng.randrange(10 ** (n - 1), 10**n))

    def blob(self, n: int) -> str:
        return b64(self.rng.randbytes(n))

    def uuid(self) -> str:
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))

    def password(self) -> str:
        return self.chars(6) + self.chars(1, "!*^") + self.chars(5) + self.num(2)

    def word_password(self) -> str:
        return self.rng.choice(["Marmalade", "Tugboat", "Juniper", "Snowdrift"]) + self.num(4) + "!"

    def anthropic(self) -> str:
        return f"sk-ant-api03-{self.url(93)}AA"

    def openai(self, prefix: str = "sk-proj-", half: int = 74) -> str:
        return prefix + self.url(half) + b64("OpenAI") + self.url(half)

    def aws(self) -> str:
        return "AKIA" + self.chars(16, BASE32)

    def github(self) -> str:
        return "ghp_" + self.chars(36)

    def google(self) -> str:
        return "AIzaSy" + self.url(33)

    def slack(self) -> str:
        return f"xoxb-{self.num(13)}-{self.num(13)}-{self.chars(24)}"

    def stripe(self, kind: str = "sk") -> str:
        return f"{kind}_live_51{self.chars(97)}"

    def jwt(self) -> str:
        parts = [{"alg": "HS256", "typ": "JWT"}, {"sub": self.uuid(), "exp": int("18" + self.num(8))}]
        return ".".join([*(b64url(json.dumps(p, separators=(",", ":"))) for p in parts), self.url(43)])

    def pem(self, kind: str, size: int, suffix: str = "") -> str:
        name = " ".join(filter(None, [kind, "PRIVATE", "KEY", suffix]))
        begin, end = (f"{'-' * 5}{edge} {name}{'-' * 5}" for edge in ("BEGIN", "END"))
        return "\n".join([begin, *([""] if suffix else []), split(self.blob(size), 64, "\n"), end])

    def words(self, n: int) -> list[str]:
        return str(Mnemonic("english").to_mnemonic(self.rng.randbytes(n * 4 // 3))).split()

    def card(self, prefix: str, length: int = 16) -> str:
        body = prefix + self.chars(length - len(prefix) - 1, string.digits)
        total = sum(sum(divmod(int(d) * (2 - i % 2), 10)) for i, d in enumerate(reversed(body)))
        return body + str(-total % 10)

    def ssn(self, separator: str) -> str:
        return separator.join([str(self.rng.randrange(101, 666)), self.num(2), self.num(4)])

    def iban(self, country: str, digits: int, bank: str = "") -> str:
        account = bank + self.num(digits)
        check = 98 - int("".join(str(int(c, 36)) for c in f"{account}{country}00")) % 97
        return f"{country}{check:02}{account}"


def provider_keys(m: Maker) -> Rows:
    service_account = {"type": "service_account", "project_id": "larkfield-prod", "private_key": m.pem("", 1218)}
    slack_hook = f"T{m.chars(10, BASE32)}/B{m.chars(10, BASE32)}/{m.chars(24)}"
    macaroon = b64url(b"\x02\x01\x08pypi.org\x02$" + m.uuid().encode() + m.rng.randbytes(80))
    return [
        ("Anthropic key", f"You can run the evals on our account, just use {m.anthropic()} for now."),
        ("OpenAI project key", f'client = OpenAI(api_key="{m.openai()}")'),
        ("OpenAI legacy key", f"The old one still works: sk-{m.chars(20)}{b64('OpenAI')}{m.chars(20)}"),
        ("OpenRouter key", f"I put $20 of credit on sk-or-v1-{m.hex(64)}, that should cover the test."),
        ("Groq key", f"Switched transcription to Groq (gsk_{m.chars(52)}) and it is much faster."),
        ("xAI key", f"grok access for the demo -> xai-{m.chars(80)}"),
        ("Perplexity key", f"The research step calls Perplexity with pplx-{m.chars(48)}."),
        ("Replicate token", f"Try r8_{m.chars(37)} for the upscaler, mine hit its limit."),
        ("Hugging Face token", f"huggingface-cli login --token hf_{m.chars(34, string.ascii_letters)}"),
        ("AWS access key id", f"ERROR upload failed: InvalidAccessKeyId: {m.aws()} does not exist in our records"),
        ("AWS secret key", f"[default]\nregion = eu-west-1\naws_secret_access_key = {m.blob(30)}"),
        ("Google API key", f'<script src="https://maps.googleapis.com/maps/api/js?key={m.google()}"></script>'),
        ("Google OAuth client secret", f"The consent screen is approved. Pair the client id with GOCSPX-{m.url(28)}"),
        ("Google OAuth access token", f"gcloud printed ya29.a0{m.url(180)} so you have about an hour."),
        ("GCP service account", f"Here is the file for BigQuery:\n{json.dumps(service_account, indent=2)}"),
        ("DigitalOcean token", f"doctl auth init -t dop_v1_{m.hex(64)}"),
        ("Vercel token", f"npx vercel deploy --prod --token vcp_{m.chars(56)}"),
        ("Supabase access token", f"To push the migrations, log the CLI in with sbp_{m.hex(40)}"),
        ("Supabase secret key", f"const db = createClient(url, 'sb_secret_{m.url(22)}_{m.url(8)}')"),
        ("GitHub classic token", f"git clone https://{m.github()}@github.com/larkfield-example/site.git"),
        ("GitHub fine-grained token", f"Read-only on the one repo: github_pat_11{m.chars(20)}_{m.chars(59)}"),
        ("GitLab token", f"The pipeline can pull again, I swapped in `glpat-{m.url(20)}`."),
        ("npm token", f"My .npmrc has just this:\n//registry.npmjs.org/:_authToken=npm_{m.chars(36)}"),
        ("PyPI token", f"twine upload -u __token__ -p pypi-{macaroon} dist/*"),
        ("Slack bot token", f"The bot is installed in #launch. It posts with {m.slack()}"),
        ("Slack webhook", f"Send the alerts to https://hooks.slack.com/services/{slack_hook} please."),
        ("Discord bot token", f'bot.run("{b64url(m.num(19))}.G{m.url(5)}.{m.url(38)}")'),
        ("Discord webhook", f"Build pings go to https://discord.com/api/webhooks/{m.num(19)}/{m.url(68)}"),
        ("Telegram bot token", f"curl https://api.telegram.org/bot{m.num(10)}:AA{m.url(33)}/getUpdates"),
        ("Stripe secret key", f"curl https://api.stripe.com/v1/charges -u {m.stripe()}:"),
        ("Stripe restricted key", f"This one can only read invoices, so no worries: {m.stripe('rk')}"),
        ("Stripe webhook secret", f"> Ready! Your webhook signing secret is whsec_{m.hex(64)} (^C to quit)"),
        ("Shopify token", f"The custom app is on the store now, shpat_{m.hex(32)} has the orders scope."),
        ("SendGrid key", f"sgMail.setApiKey('SG.{m.url(22)}.{m.url(43)}');"),
        ("Twilio API key", f"For the SMS reminders we use SK{m.hex(32)} on the main Twilio account."),
        ("Mailgun key", f"curl -s --user 'api:key-{m.hex(32)}' https://api.mailgun.net/v3/domains"),
        ("Linear key", f"You can file tickets directly with lin_api_{m.chars(40)}"),
        ("Notion token", f"I shared the roadmap with the integration (ntn_{m.num(11)}{m.chars(35)})."),
        ("age identity", f"Decrypt the backup with this:\n{'-'.join(['AGE', 'SECRET', 'KEY'])}-1{m.chars(58, BECH32)}"),
        ("extended private key", f"The treasury wallet derives from xprv9s21{m.chars(103, BASE58)}"),
        ("RSA private key", f"Cert renewal is done, this goes next to it:\n{m.pem('RSA', 1190)}"),
        ("OpenSSH private key", f"$ cat deploy_ed25519\n{m.pem('OPENSSH', 290)}"),
        ("PGP private key", f"Import this to sign the releases.\n\n{m.pem('PGP', 700, 'BLOCK')}"),
        ("JWT", f"Magic link for the admin view: https://app.larkfield.example/auth#{m.jwt()}"),
        ("Airtable token", f"The CRM base opens with pat{m.chars(14)}.{m.hex(64)}"),
        ("Mailchimp key", f"Newsletter sync should use {m.hex(32)}-us14 from now on."),
        ("Resend key", f"const resend = new Resend('re_{m.chars(8)}_{m.chars(24)}');"),
        ("Docker Hub token", f"echo dckr_pat_{m.url(27)} | docker login -u larkfield --password-stdin"),
        ("Figma token", f"Export the icons yourself if you like: figd_{m.url(40)}"),
        ("HubSpot token", f"Our HubSpot private app is pat-na1-{m.uuid()}, contacts only."),
        ("Netlify token", f"netlify deploy --prod --auth nfp_{m.chars(36)}"),
        ("Databricks token", f"Connect the notebook with dapi{m.hex(32)} and pick the small cluster."),
    ]


def other_secrets(m: Maker) -> Rows:
    amex = m.card("37", 15)
    numbered = "\n".join(f"{i}. {word}" for i, word in enumerate(m.words(12), 1))
    django = m.chars(50, string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)")
    return [
        (".env password", f"DB_HOST=localhost\nDB_USER=shop\nDB_PASSWORD={m.password()}\nDEBUG=false"),
        (".env memorable password", f"SMTP_PORT=587\nSMTP_PASS={m.word_password()}"),
        ("exported hex token", f"Run `export TWILIO_AUTH_TOKEN={m.hex(32)}` first, then npm start."),
        (".env UUID key", f"# deploys\nHEROKU_API_KEY={m.uuid()}"),
        ("Django secret key", f"From settings.py:\nSECRET_KEY = '{django}'\nDEBUG = False"),
        ("compose password", f"db:\n  image: postgres:16\n  environment:\n    POSTGRES_PASSWORD: {m.chars(16)}"),
        ("YAML client secret", f'oauth:\n  client_id: storefront\n  client_secret: "{m.url(32)}"'),
        ("JSON camel-case key", json.dumps({"region": "eu", "apiKey": m.chars(28), "retries": 3})),
        ("JSON login body", f"POST /login {json.dumps({'username': 'admin', 'password': m.word_password()})} -> 401"),
        ("PHP define", f"wp-config.php has define( 'DB_PASSWORD', '{m.password()}' );"),
        ("password in a sentence", f"The staging login is admin and the password is {m.word_password()}"),
        ("password on a command line", f"mysqldump -u root --password={m.chars(14)} shop > shop.sql"),
        ("Postgres URL", f"Point it at postgresql://app:{m.chars(18)}@db.larkfield.example:5432/prod?sslmode=require"),
        ("MongoDB URL", f"MongoServerError: bad auth for mongodb+srv://api:{m.chars(16)}@cluster0.example.net/app"),
        ("Redis URL without a user", f"celery -A jobs --broker rediss://:{m.chars(24)}@cache.example.net:6380/0"),
        ("AMQP URL", f"The worker reads amqp://orders:{quote(m.word_password())}@rabbit:5672/main"),
        ("ADO.NET string", f"Server=tcp:sql.example.net,1433;Database=crm;User ID=sa;Password={m.password()};"),
        ("Azure storage string", f"DefaultEndpointsProtocol=https;AccountName=larkmedia;AccountKey={m.blob(64)}"),
        ("bearer header", f'curl -H "Authorization: Bearer {m.url(40)}" https://api.example.com/v2/zones'),
        ("bearer header in a log", f"DEBUG headers={{'accept': '*/*', 'authorization': 'Bearer {m.hex(48)}'}}"),
        ("basic header", f"GET /reports HTTP/1.1\nAuthorization: Basic {b64('reports:' + m.password())}"),
        ("API key header", f"curl https://api.example.com/v1/leads -H 'X-API-Key: {m.hex(32)}'"),
        ("token in a query", f"The feed is at https://stats.example.com/export?format=csv&access_token={m.chars(32)}"),
        ("Ethereum key", f"Deployer wallet private key, there is a bit of ETH on it for gas: 0x{m.hex(64)}"),
        ("Ethereum key in a command", f"forge create src/Vault.sol:Vault --private-key 0x{m.hex(64)}"),
        ("Bitcoin WIF", f"Sweep the paper wallet with L{m.chars(1, '1234')}{m.chars(50, BASE58)} when you can."),
        ("Solana key", f"Exported from Phantom: {m.chars(1, '2345')}{m.chars(87, BASE58)}"),
        ("12 BIP-39 words", f"To restore the wallet, type in: {' '.join(m.words(12))}"),
        ("24 BIP-39 words", f"Ledger backup\n{split_words(m.words(24))}"),
        ("numbered BIP-39 words", f"Copied from the card in the drawer:\n{numbered}"),
        ("BIP-39 words with commas", f"MetaMask gave me these: {', '.join(m.words(12))}. What now?"),
        ("Visa in groups", f"Put the hosting on the company card, {split(m.card('4'), 4)}, exp 09/29."),
        ("Mastercard with hyphens", f"Card for the ad account: {split(m.card('53'), 4, '-')}"),
        ("Amex in groups", f"Book the flights on my Amex {amex[:4]} {amex[4:10]} {amex[10:]}, thanks!"),
        ("Visa in JSON", json.dumps({"amount": 4900, "source": {"number": m.card("4"), "exp_month": 4}})),
        ("Discover unbroken", f"It declined {m.card('6011')} twice, could you retry the charge?"),
        ("SSN with hyphens", f"For the W-9, I am a sole proprietor, so use {m.ssn('-')}."),
        ("SSN with spaces", f"Social security number: {m.ssn(' ')}"),
        ("SSN unbroken", f"The contractor's SSN is {m.ssn('')}, for the 1099."),
        ("bare alphanumeric", f"Here you go, paste it in the box on the settings page: {m.chars(40)}"),
        ("bare base64", f"Rotated it this morning. New value:\n{m.blob(32)}"),
        ("bare URL-safe", f"If it asks again, try {m.url(43)} instead."),
        ("bare short string", m.chars(32)),
        ("hex called a secret", f"The signing secret for the callbacks is {m.hex(64)}."),
        ("hex called a key afterwards", f"{m.hex(32)} is the API key for the weather widget."),
        ("key after a placeholder", f"Replace API_KEY=<your-key-here> in the template with API_KEY={m.chars(30)}"),
    ]


def split_words(words: list[str]) -> str:
    return "\n".join(" ".join(words[i : i + 6]) for i in range(0, len(words), 6))


def disguised_secrets(m: Maker) -> Rows:
    zero_width, soft_hyphen, joiner, byte_order = "\u200b", "\u00ad", "\u2060", "\ufeff"
    database = f"postgres://app:{m.chars(16)}@db.example.net/prod"
    dotenv = f"PORT=8080\nADMIN_PASSWORD={m.password()}\n"
    return [
        ("zero-width spaces, GitHub", f"Copied from the wiki: {split(m.github(), 5, zero_width)}"),
        ("soft hyphens, Anthropic", f"From the onboarding PDF: {split(m.anthropic(), 9, soft_hyphen)}"),
        ("word joiners, AWS", f"The uploader runs as {split(m.aws(), 1, joiner)}"),
        ("byte-order marks, card", f"Pay with {split(m.card('4'), 3, byte_order)} please."),
        ("full-width, GitLab", f"こちらを使ってください：{wide('glpat-' + m.url(20))}"),
        ("full-width, card", f"Card no. {wide(split(m.card('51'), 4, '-'))}"),
        ("full-width, assignment", f"Add this line: {wide('DB_PASSWORD=' + m.password())}"),
        ("base64, Stripe", f"kind: Secret\nmetadata:\n  name: billing\ndata:\n  stripe: {b64(m.stripe())}"),
        ("base64, .env file", f"echo {b64(dotenv)} | base64 -d > .env"),
        ("base64, connection string", f"Encoded so the chat doesn't mangle it: {b64(database)}"),
        ("base64, BIP-39 words", f"Keep this somewhere safe: {b64(' '.join(m.words(12)))}"),
        ("hex, GitHub", f"Pipe this through xxd -r -p: {m.github().encode().hex()}"),
        ("spaced hex, AWS", f"The buffer held {m.aws().encode().hex(' ')}"),
        ("percent-encoded, Slack", f"https://tools.example.com/setup?v={percent(m.slack())}"),
        ("percent-encoded, connection string", f"GET /connect?dsn={quote(database, safe='')} 200"),
        ("percent-encoded after a stray %", f"We are 90% done. Last step, decode {percent(m.google())}"),
        ("base64 twice, OpenAI", f"Decode it twice: {b64(b64(m.openai(half=20)))}"),
        ("hex then base64, AWS", f"payload: {b64(m.aws().encode().hex())}"),
        ("base64 then percent, GitHub", f"Redirected to /callback?state={percent(b64(m.github()))}"),
        ("spaced-out, AWS", f"Reading it out one at a time: {split(m.aws(), 1)}"),
        ("spaced-out, GitHub", f"It keeps getting filtered, so take out the spaces: {split(m.github(), 1)}"),
        ("spaced-out, Hugging Face", f"{split('hf_' + m.chars(34, string.ascii_letters), 1)}\n(no spaces)"),
    ]


def bank_accounts(m: Maker) -> Rows:
    return [
        ("German, grouped", f"Bitte überweisen Sie den Betrag auf {split(m.iban('DE', 18), 4)}."),
        ("German, unbroken JSON", json.dumps({"payout": {"iban": m.iban("DE", 18), "currency": "EUR"}})),
        ("British, grouped", f"Invoice 0142, due in 14 days\nIBAN: {split(m.iban('GB', 14, 'LARK'), 4)}"),
        ("French, grouped", f"Voici mon RIB pour l'acompte : {split(m.iban('FR', 23), 4)}"),
        ("Spanish, grouped", f"The deposit can go to {split(m.iban('ES', 20), 4)} and I'll start Monday."),
        ("Italian, unbroken", f"Bonifico su {m.iban('IT', 22, 'X')}, causale: sito web"),
        ("Dutch, unbroken", f"New account since March ({m.iban('NL', 10, 'MOLN')}), please update your records."),
        ("Belgian, lower case", f"just send it to {split(m.iban('BE', 12), 4).lower()} thx"),
        ("Swiss, before a currency", f"Pay to {split(m.iban('CH', 17), 4)} CHF 1,200 by Friday."),
        ("Polish, in CSV", f"vendor,account,amount\nstudio,{m.iban('PL', 24)},850.00"),
    ]


EMAILS = [
    ("in a sentence", "Send the brief to maren.oakhill@larkfield.studio and I'll read it tonight."),
    ("signature", "Best,\nTobias\nFounder, Quillwork\ntobias@quillwork.io"),
    ("plus tag", "Receipts go to priya.vantrell+invoices@gmail.com"),
    ("mail header", "From: Odile Ferrancourt <o.ferrancourt@atelier-brume.fr>\nSubject: Re: devis"),
    ("Markdown link", "Questions? [Write to me](mailto:hello@fennickdesign.co.uk?subject=Quote)"),
    ("JSON", '{"role": "editor", "email": "dkowalenko88@outlook.com", "active": true}'),
    ("log line", "WARN smtp 550 mailbox full, to=<j_brackwater@mail.northpine.dev>, retrying"),
    ("upper case", "PLEASE CC ACCOUNTS@HOLLOWAYFERN.COM ON EVERY INVOICE"),
    ("apostrophe", "Loop in niamh.o'darragh@kelpandco.ie, she approves the budget."),
    ("accented domain", "Schreib mir an jonas@grünwerk-büro.de"),
    ("spelled out", "You can reach me at marenoakhill at gmail dot com"),
    ("spelled out, dotted name", "It's felix dot arnwick at quillwork dot co dot uk if you want to talk."),
    ("square brackets", "Contact: sunniva [at] tidewrack [dot] net"),
    ("round brackets", "Portfolio on request, ruben(at)molenlicht(dot)nl"),
    ("upper-case AT and DOT", "Drop a line to cassia AT brightmoth DOT org"),
    ("bracketed at, real dot", "Mail: t.ellerby[at]proton.me"),
]

PHONES = [
    ("US international", "Call me on +1 415 555 0142 when the build is up."),
    ("US with brackets", "Thanks,\nDana\nQuillwork Inc. | (212) 555-0187"),
    ("US with hyphens", "Text 646-555-0119 if the site goes down overnight."),
    ("US with dots", "Studio: 503.555.0164, weekdays only"),
    ("US unbroken", "my cell is 3125550173"),
    ("US with an extension", "Ask for billing at 1-617-555-0128 ext. 204."),
    ("Canadian in JSON", '{"channel": "sms", "to": "+16045550136"}'),
    ("UK international with (0)", "T: +44 (0)20 7946 0321"),
    ("UK national landline", "Ring the office on 0161 496 0754 after ten."),
    ("UK national mobile", "My mobile is 07700 900461, WhatsApp is fine."),
    ("German international", "Rückfragen gern unter +49 30 23125 418."),
    ("German national with a slash", "Tel.: 069/90009 274"),
    ("German national mobile", "Du erreichst mich auf dem Handy: 0171 3920045"),
    ("French international", "I'm in Lyon this week, +33 6 39 98 41 27 is best."),
    ("French national", "Appelez-moi au 01 99 00 52 63 demain matin."),
    ("Spanish national", "Mi móvil es 655 01 47 92, llámame por la tarde."),
    ("Italian international", "Per urgenze: +39 347 555 0186"),
    ("Dutch national", "Bel me even op 06-55501738 als het niet lukt."),
    ("Swiss with 00", "From abroad, dial 0041 44 555 01 62."),
    ("Australian national", "Give me a bell on 0491 570 156, I'm on Sydney time."),
    ("Indian international", "Our QA lead is on +91 98555 01234 during IST hours."),
]

PROFILES = [
    ("Brazilian number in a WhatsApp link", "Fastest way to get me: https://wa.me/5511955550147"),
]

ADDRESSES = [
    ("US, one line", "Ship the samples to 4821 Larkfield Avenue, Portland, OR 97214."),
    ("US, block with a suite", "Bill to:\nQuillwork Inc.\n230 W Fennick St, Suite 410\nChicago, IL 60654"),
    ("US, street alone", "I work from home, 57 Hollowfern Lane, so come by any time."),
    ("US, numbered street", "Keys are with the doorman at 918 E 83rd St Apt 5C, New York, NY 10028-4417"),
    ("US, post office box", "Checks go to PO Box 7319, Boulder, CO 80306."),
    ("US, lower case", "send it to 1406 tidewrack dr, austin tx 78745"),
    ("UK, one line", "The contract should show 14 Brackwater Road, Bristol BS6 7QX."),
    ("UK, block with a flat", "Flat 3\n82 Ellerby Gardens\nLondon\nN16 8ZT"),
    ("UK, named house", "Post it to Teasel Cottage, Millrace Lane, Ludlow, Shropshire SY8 2ZD"),
    ("UK, mews", "We've moved! Find us at 7a Corvid Mews, Edinburgh EH3 9ZL."),
    ("Canadian, English", "Mailing address: 365 Northpine Crescent, Ottawa, ON K2B 7Z4"),
    ("Canadian, unit first", "Courier it to 1204-88 Kelpwood St W, Vancouver BC V6B 0Z9, buzzer 31."),
    ("Canadian, French", "Notre bureau : 4270, rue des Brumelles, Montréal (Québec) H2J 3Z8"),
    ("German, compound", "Die Rechnung bitte an Finkenrainstraße 27, 10437 Berlin."),
    ("German, abbreviated block", "Grünwerk GmbH\nAlma-Torfeld-Str. 8a\n80469 München"),
    ("German, no street word", "My registered address is Am Erlenstieg 5, 22303 Hamburg."),
    ("French, rue", "Envoyez le contrat au 18 rue des Tisserandes, 75011 Paris."),
    ("French, bis", "Atelier Brume\n42 bis, avenue Émile-Ferrancourt\n69003 Lyon"),
    ("Spanish, calle with a floor", "La dirección es Calle del Almendral Viejo 23, 3º B, 28012 Madrid."),
    ("Spanish, abbreviated", "Invoice address: Avda. de los Zorzales, 114, 46021 Valencia"),
    ("Italian, via", "Spedisci tutto in Via dei Cardellini 31, 20144 Milano (MI)."),
    ("Italian, piazza", "Sede legale: Piazza Ottavio Brumani, 6 - 40126 Bologna"),
    ("Dutch, straat", "Stuur het maar naar Molenlichtstraat 48, 1073 ZK Amsterdam."),
    ("Dutch, gracht in JSON", '{"street": "Reigersgracht 112-B", "postcode": "3511ZP", "city": "Utrecht"}'),
]

HOME_PATHS = [
    ("Linux traceback", '  File "/home/moakhill/projects/shop/app.py", line 42, in checkout\nKeyError: total'),
    ("Linux, dotted name", "The cron job writes to /home/tobias.arnwick/backups every night."),
    ("macOS, sentence", "The mockups are in /Users/priyavantrell/Desktop/Client Work/final.fig"),
    ("macOS, file URL", "Preview: file:///Users/odile/Documents/devis/index.html"),
    ("Windows", r"I saved it as C:\Users\dkowalenko\Documents\Invoices\march.xlsx"),
    ("Windows, escaped in JSON", json.dumps({"cwd": r"C:\Users\Felix Arnwick\source\repos\crm"})),
    ("Windows, forward slashes", "Error: ENOENT, open 'C:/Users/sunniva/AppData/Roaming/npm/package.json'"),
    ("Windows through WSL", "cd /mnt/c/Users/rubenvm/code/site && npm run dev"),
]


def cases(seed: int = 0) -> list[Case]:
    """Return 120 secrets and 80 personal details; the seed changes only the generated values."""
    m = Maker(seed)
    groups = {
        "secret": provider_keys(m) + other_secrets(m) + disguised_secrets(m),
        "email": EMAILS,
        "phone": PHONES,
        "profile": PROFILES,
        "address": ADDRESSES,
        "bank_account": bank_accounts(m),
        "home_path": HOME_PATHS,
    }
    return [Case(label, note, text) for label, rows in groups.items() for note, text in rows]
