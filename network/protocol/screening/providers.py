"""Finding credentials by their shape.

To add a provider, add a row to `SHAPES` and a sample to tests/protocol/screening/test_providers.py.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from .findings import Finding
from .randomness import is_filler, word_share
from .traced import Traced


@dataclass(frozen=True)
class Shape:
    """The form of one provider's credential: a literal prefix, and then a pattern for the body."""

    rule: str
    label: str
    prefixes: str  # literal, separated by spaces
    body: str
    lead: str = ""  # a pattern for what must come before the prefix

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        # A short prefix such as "sk-" also ends ordinary words, so it has to start one.
        prefixes = (
            re.escape(prefix) if self.lead or len(prefix) > 3 else f"(?<![A-Za-z0-9]){re.escape(prefix)}"
            for prefix in self.prefixes.split()
        )
        return re.compile(f"{self.lead}(?:{'|'.join(prefixes)})(?P<body>{self.body})", re.ASCII)


def alnum(least: int) -> str:
    return f"[A-Za-z0-9]{{{least},}}+"


def urlsafe(least: int) -> str:
    return rf"[\w-]{{{least},}}+"


def base64(least: int) -> str:
    return rf"[\w+/=-]{{{least},}}+"


def hex_digits(least: int) -> str:
    return f"[0-9a-fA-F]{{{least},}}+"


_START = r"(?<![\w-])"
_RUN_START = r"(?<![\w+/-])"  # not in the middle of base64
_UUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_DISCORD_HOOK = rf"(?:v\d+/)?webhooks/\d++/{urlsafe(20)}"
_TELEGRAM_BODY = r"(?:AA[\w-]{30,36}|[\w-]{35})(?![\w-])"

# Lengths are floors, a little under what each provider issues: most of a key is too much to give away.
SHAPES = (
    # This network and its relatives
    Shape("chaperone_token", "a Chaperone token", "chp_", urlsafe(20)),
    Shape("claim_link", "an agent's claim link", "/claim/", urlsafe(22), lead=r"(?i:https?)://\S{1,300}?"),
    Shape("forum_key", "a forum key", "cnk_", urlsafe(20)),
    # Models
    Shape("anthropic_key", "an Anthropic key", "sk-ant-", urlsafe(20)),
    Shape("openrouter_key", "an OpenRouter key", "sk-or-", urlsafe(24)),
    Shape("openai_key", "an OpenAI key", "sk-", f"(?!ant-|or-){urlsafe(20)}"),
    Shape("groq_key", "a Groq key", "gsk_", alnum(24)),
    Shape("xai_key", "an xAI key", "xai-", alnum(30)),
    Shape("perplexity_key", "a Perplexity key", "pplx-", alnum(30)),
    Shape("replicate_token", "a Replicate token", "r8_", alnum(28)),
    Shape("huggingface_token", "a Hugging Face token", "hf_ api_org_", alnum(28)),
    Shape("nvidia_key", "an NVIDIA key", "nvapi-", urlsafe(40)),
    Shape("cerebras_key", "a Cerebras key", "csk-", alnum(40)),
    Shape("langsmith_key", "a LangSmith key", "lsv2_pt_ lsv2_sk_", urlsafe(30)),
    Shape("pinecone_key", "a Pinecone key", "pcsk_", urlsafe(30)),
    Shape("tavily_key", "a Tavily key", "tvly-", urlsafe(24)),
    Shape("elevenlabs_key", "an ElevenLabs key", "sk_", alnum(32)),
    # Clouds and hosting
    Shape("aws_access_key", "an AWS access key", "AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}(?![A-Z0-9]{5})"),
    Shape("aws_bedrock_key", "an Amazon Bedrock key", "ABSK bedrock-api-key-", base64(80)),
    Shape("google_api_key", "a Google API key", "AIza", urlsafe(30)),
    Shape("google_oauth_secret", "a Google OAuth client secret", "GOCSPX-", urlsafe(20)),
    Shape("google_oauth_token", "a Google OAuth token", "ya29. 1//0", r"[\w.-]{30,}+"),
    Shape("gcp_service_account", "a Google Cloud service account", '"private_key_id"', rf'\s*+:\s*+"{hex_digits(16)}'),
    Shape("firebase_server_key", "a Firebase server key", ":APA91b", urlsafe(100), lead=r"AAAA[\w-]{7}"),
    Shape("azure_storage_key", "an Azure access key", "AccountKey= SharedAccessKey=", base64(40)),
    Shape("azure_client_secret", "an Azure client secret", "Q~", r"[\w~.-]{31,}+", lead=r"[\w~.-]{3}\d"),
    Shape("alibaba_key", "an Alibaba Cloud key", "LTAI", alnum(16), lead=_START),
    Shape("digitalocean_token", "a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", alnum(40)),
    Shape("vercel_token", "a Vercel token", "vcp_ vci_ vca_ vcr_ vck_ vercel_ vercel_blob_rw_", urlsafe(24)),
    Shape("netlify_token", "a Netlify token", "nfp_ nfc_ nfo_", alnum(30)),
    Shape("heroku_key", "a Heroku key", "HRKU-", urlsafe(30)),
    Shape("fly_token", "a Fly.io token", "fo1_ fm1r_ fm1a_ fm2_", base64(40)),
    Shape("render_key", "a Render key", "rnd_", alnum(24)),
    Shape("cloudflare_token", "a Cloudflare token", "cfut_ cfat_ cfk_", alnum(36)),
    Shape("supabase_key", "a Supabase key", "sbp_ sb_secret_", urlsafe(24)),
    Shape("planetscale_token", "a PlanetScale credential", "pscale_tkn_ pscale_pw_ pscale_oauth_", urlsafe(24)),
    Shape("neon_key", "a Neon key", "napi_", alnum(48)),
    Shape("databricks_token", "a Databricks token", "dapi", hex_digits(32)),
    Shape("tailscale_key", "a Tailscale key", "tskey-", urlsafe(20)),
    Shape("vault_token", "a Vault token", "hvs. hvb. hvr.", urlsafe(24)),
    Shape("terraform_token", "a Terraform Cloud token", ".atlasv1.", urlsafe(40), lead="[A-Za-z0-9]{14}"),
    Shape("pulumi_token", "a Pulumi token", "pul-", hex_digits(40)),
    Shape("doppler_token", "a Doppler token", "dp.pt. dp.st. dp.sa. dp.ct.", r"[\w.-]{36,}+"),
    Shape("onepassword_token", "a 1Password token", "ops_eyJ", base64(60)),
    Shape("onepassword_key", "a 1Password secret key", "A3-", "[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}"),
    # Code and packages
    Shape("github_token", "a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", alnum(20)),
    Shape("github_fine_grained_token", "a GitHub token", "github_pat_", urlsafe(22)),
    Shape("gitlab_token", "a GitLab token", "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- GR1348941", urlsafe(18)),
    Shape("atlassian_token", "an Atlassian token", "ATATT3 ATCTT3 ATBB", base64(28)),
    Shape("npm_token", "an npm token", "npm_", alnum(30)),
    Shape("pypi_token", "a PyPI token", "pypi-", f"(?:AgE{urlsafe(20)}|{urlsafe(50)})"),
    Shape("rubygems_key", "a RubyGems key", "rubygems_", hex_digits(40)),
    Shape("nuget_key", "a NuGet key", "oy2", "[a-z0-9]{43}"),
    Shape("docker_token", "a Docker Hub token", "dckr_pat_ dckr_oat_", urlsafe(20)),
    Shape("jfrog_key", "a JFrog key", "AKCp", alnum(60)),
    Shape("circleci_token", "a CircleCI token", "CCIPAT_ CCIPRJ_", urlsafe(40)),
    Shape("buildkite_token", "a Buildkite token", "bkua_", alnum(36)),
    Shape("sonar_token", "a SonarQube token", "squ_ sqp_ sqa_", hex_digits(40)),
    Shape("postman_key", "a Postman key", "PMAK-", urlsafe(40)),
    # Monitoring
    Shape("sentry_token", "a Sentry token", "sntrys_ sntryu_", base64(40)),
    Shape("grafana_token", "a Grafana token", "glsa_ glc_ eyJrIjoi", base64(30)),
    Shape("new_relic_key", "a New Relic key", "NRAK- NRII- NRAA-", urlsafe(24)),
    Shape("dynatrace_token", "a Dynatrace token", "dt0c01.", rf"[A-Z0-9]{{24}}\.{alnum(40)}"),
    Shape("posthog_key", "a PostHog personal key", "phx_", alnum(36)),
    # Chat and mail
    Shape("slack_token", "a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxd- xoxe- xapp-", urlsafe(16)),
    Shape("slack_webhook", "a Slack webhook", "hooks.slack.com/", r"(?:services|workflows|triggers)/[\w/]{20,}+"),
    Shape("discord_webhook", "a Discord webhook", "discord.com/api/ discordapp.com/api/", _DISCORD_HOOK),
    Shape("discord_token", "a Discord token", ".", rf"[\w-]{{6}}\.{urlsafe(27)}", lead=rf"{_START}[MNO][\w-]{{22,27}}"),
    Shape("telegram_token", "a Telegram bot token", ":", _TELEGRAM_BODY, lead=r"(?<!\d)\d{8,11}"),
    Shape("teams_webhook", "a Teams webhook", "webhook.office.com/webhookb2/", r"[\w@/-]{60,}+"),
    Shape("zapier_webhook", "a Zapier webhook", "hooks.zapier.com/hooks/catch/", r"\d++/\w{5,}+"),
    Shape("twilio_key", "a Twilio key", "SK", hex_digits(32)),
    Shape("sendgrid_key", "a SendGrid key", "SG.", rf"[\w-]{{16,32}}\.{urlsafe(16)}"),
    Shape("mailgun_key", "a Mailgun key", "key-", r"[0-9a-zA-Z]{32}\b", lead=r"(?<![\w/:-])"),
    Shape("mailchimp_key", "a Mailchimp key", "-us", r"\d{1,2}\b", lead=rf"{_START}[0-9a-f]{{32}}"),
    Shape("brevo_key", "a Brevo key", "xkeysib- xsmtpsib-", urlsafe(40)),
    Shape("resend_key", "a Resend key", "re_", f"[A-Za-z0-9]{{8}}_{alnum(20)}"),
    Shape("meta_token", "a Meta access token", "EAA", alnum(80), lead=_RUN_START),
    Shape("x_bearer_token", "an X bearer token", "A" * 20, "A?[B-Za-z0-9][A-Za-z0-9%]{60,}+", lead=_RUN_START),
    # Money and shops
    Shape("stripe_key", "a Stripe secret key", "sk_live_ sk_test_ rk_live_ rk_test_", alnum(16)),
    Shape("stripe_webhook_secret", "a Stripe webhook secret", "whsec_", base64(24)),
    Shape("shopify_token", "a Shopify token", "shpat_ shpca_ shppa_ shpss_", alnum(28)),
    Shape("square_token", "a Square token", "sq0atp- sq0csp-", urlsafe(20)),
    Shape("braintree_token", "a Braintree token", "access_token$production$", rf"\w{{16}}\${hex_digits(32)}"),
    Shape("plaid_token", "a Plaid token", "access-production- access-development- access-sandbox-", _UUID),
    Shape("woocommerce_secret", "a WooCommerce secret", "cs_", hex_digits(40)),
    # Work tools
    Shape("linear_key", "a Linear key", "lin_api_ lin_oauth_", alnum(30)),
    Shape("notion_token", "a Notion token", "ntn_ secret_", alnum(36)),
    Shape("airtable_token", "an Airtable token", "pat", rf"[A-Za-z0-9]{{14}}\.{hex_digits(60)}"),
    Shape("figma_token", "a Figma token", "figd_", urlsafe(30)),
    Shape("hubspot_token", "a HubSpot token", "pat-na1- pat-na2- pat-eu1-", _UUID),
    Shape("dropbox_token", "a Dropbox token", "sl. sl.u.", urlsafe(100)),
    Shape("mapbox_token", "a Mapbox secret token", "sk.eyJ", r"[\w.-]{40,}+"),
    Shape("contentful_token", "a Contentful token", "CFPAT-", urlsafe(36)),
    Shape("typeform_token", "a Typeform token", "tfp_", urlsafe(40)),
    # Formats
    Shape("jwt", "a JSON Web Token", "eyJ", rf"{urlsafe(8)}={{0,2}}\.{urlsafe(8)}={{0,2}}\.[\w-]*+", lead=_START),
    Shape("age_key", "an age private key", "AGE-SECRET-KEY-1", alnum(40)),
    Shape("extended_private_key", "an extended private key", "xprv yprv zprv tprv uprv vprv", alnum(70)),
    Shape("nostr_key", "a Nostr private key", "nsec1", alnum(50)),
    Shape("putty_key", "a PuTTY private key", "PuTTY-User-Key-File-", r"\d(?=: ?[\w-]++\s++Encryption)"),
    Shape("otp_seed", "a two-factor seed", "otpauth://", r"\S{1,200}?secret=[A-Za-z2-7]{16,}+"),
    Shape("password_hash", "a password hash", "$2a$ $2b$ $2y$ $argon2 pbkdf2_sha256$", r"[\w$=,+/.]{50,}+"),
)  # fmt: skip

_SHORTEST_KEY = 16
_BY_PREFIX = tuple((prefix, shape) for shape in SHAPES for prefix in shape.prefixes.split())

# A header alone is how people talk about key files; it takes some of the key, or the footer, to make one.
_PRIVATE_KEY_BLOCK = re.compile(
    r"""BEGIN [ ] (?:[A-Z0-9]{2,12}[ ]){0,3} PRIVATE[ ]KEY (?:[ ]BLOCK)? [ ]?-*+
        (?: (?s:.){0,200}? (?P<body>[A-Za-z0-9+/]{20,}+) | \s*+\Z | \s++ [A-Za-z0-9+/=]{8,}+ )
    """,
    re.VERBOSE,
)


def find_provider_keys(view: Traced) -> Iterator[Finding]:
    if len(words := view.long_words) < _SHORTEST_KEY:
        return
    for shape in dict.fromkeys([shape for prefix, shape in _BY_PREFIX if prefix in words]):
        if len(shape.prefixes) == 1 and not shape.pattern.search(words):  # a lone "." or ":" is no hint at all
            continue
        for match in shape.pattern.finditer(view.text):
            if not _is_placeholder(match["body"], shape):
                yield Finding(shape.rule, *match.span())


def find_private_key_blocks(view: Traced) -> Iterator[Finding]:
    if "PRIVATE KEY" in view.text:
        for match in _PRIVATE_KEY_BLOCK.finditer(view.text):
            if not is_filler(match["body"] or ""):
                yield Finding("private_key_block", *match.span())


def _is_placeholder(body: str, shape: Shape) -> bool:
    """Return True for filler, or for a name that only starts like a key: sk-learn-compatible-estimators."""
    if shape.rule == "claim_link":
        return is_filler(body)
    return is_filler(body) or (len(body) > 16 and word_share(body) > 0.8 and not body.isupper())
