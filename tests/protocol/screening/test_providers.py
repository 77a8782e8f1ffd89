import pytest

from network.protocol.screening import describe, find_secrets
from network.protocol.screening.providers import SHAPES

from .generated import fill

SAMPLES = {
    "chaperone_token": "chp_«url 32»",
    "claim_link": "http://localhost:8000/claim/«url 22»",
    "forum_key": "cnk_«url 20»",
    "anthropic_key": "sk-ant-api03-«url 95»",
    "openrouter_key": "sk-or-v1-«hex 64»",
    "openai_key": "sk-proj-«url 120»",
    "groq_key": "gsk_«alnum 52»",
    "xai_key": "xai-«alnum 80»",
    "perplexity_key": "pplx-«alnum 48»",
    "replicate_token": "r8_«alnum 37»",
    "huggingface_token": "hf_«alnum 34»",
    "nvidia_key": "nvapi-«url 64»",
    "cerebras_key": "csk-«b36 48»",
    "langsmith_key": "lsv2_pt_«hex 32»_«hex 10»",
    "pinecone_key": "pcsk_«alnum 6»_«alnum 63»",
    "tavily_key": "tvly-dev-«alnum 32»",
    "elevenlabs_key": "sk_«hex 48»",
    "aws_access_key": "AKIA«b32 16»",
    "aws_bedrock_key": "ABSK«b64 128»",
    "google_api_key": "AIza«url 35»",
    "google_oauth_secret": "GOCSPX-«url 28»",
    "google_oauth_token": "ya29.«url 100»",
    "gcp_service_account": '"private_key_id": "«hex 40»',
    "firebase_server_key": "AAAA«url 7»:APA91b«url 134»",
    "azure_storage_key": "AccountKey=«b64 86»==",
    "azure_client_secret": "«alnum 3»8Q~«url 34»",
    "alibaba_key": "LTAI«alnum 20»",
    "digitalocean_token": "dop_v1_«hex 64»",
    "vercel_token": "vcp_«alnum 56»",
    "netlify_token": "nfp_«alnum 36»",
    "heroku_key": "HRKU-«url 60»",
    "fly_token": "fm2_«b64 120»",
    "render_key": "rnd_«alnum 28»",
    "cloudflare_token": "cfut_«alnum 48»",
    "supabase_key": "sbp_«hex 40»",
    "planetscale_token": "pscale_pw_«url 43»",
    "neon_key": "napi_«b36 64»",
    "databricks_token": "dapi«hex 32»",
    "tailscale_key": "tskey-auth-«alnum 12»-«alnum 32»",
    "vault_token": "hvs.«url 90»",
    "terraform_token": "«alnum 14».atlasv1.«alnum 67»",
    "pulumi_token": "pul-«hex 40»",
    "doppler_token": "dp.st.prd.«alnum 43»",
    "onepassword_token": "ops_eyJ«alnum 250»",
    "onepassword_key": "A3-«upper 6»-«upper 11»-«upper 5»-«upper 5»-«upper 5»",
    "github_token": "ghp_«alnum 36»",
    "github_fine_grained_token": "github_pat_«alnum 22»_«alnum 59»",
    "gitlab_token": "glpat-«url 20»",
    "atlassian_token": "ATATT3«url 186»",
    "npm_token": "npm_«alnum 36»",
    "pypi_token": "pypi-AgE«url 150»",
    "rubygems_key": "rubygems_«hex 48»",
    "nuget_key": "oy2«b36 43»",
    "docker_token": "dckr_pat_«url 27»",
    "jfrog_key": "AKCp«alnum 69»",
    "circleci_token": "CCIPAT_«alnum 22»_«hex 40»",
    "buildkite_token": "bkua_«hex 40»",
    "sonar_token": "squ_«hex 40»",
    "postman_key": "PMAK-«hex 24»-«hex 34»",
    "sentry_token": "sntryu_«hex 64»",
    "grafana_token": "glsa_«alnum 32»_«hex 8»",
    "new_relic_key": "NRAK-«upper 27»",
    "dynatrace_token": "dt0c01.«upper 24».«upper 64»",
    "posthog_key": "phx_«alnum 43»",
    "slack_token": "xoxb-«digits 12»-«digits 13»-«alnum 24»",
    "slack_webhook": "hooks.slack.com/services/T«upper 8»/B«upper 10»/«alnum 24»",
    "discord_webhook": "discord.com/api/webhooks/«digits 18»/«url 68»",
    "discord_token": "M«alnum 25».«url 6».«url 38»",
    "telegram_token": "«digits 10»:AA«url 33»",
    "teams_webhook": "webhook.office.com/webhookb2/«uuid»@«uuid»/IncomingWebhook/«hex 32»",
    "zapier_webhook": "hooks.zapier.com/hooks/catch/«digits 7»/«b36 7»",
    "twilio_key": "SK«hex 32»",
    "sendgrid_key": "SG.«url 22».«url 43»",
    "mailgun_key": "key-«hex 32»",
    "mailchimp_key": "«hex 32»-us14",
    "brevo_key": "xkeysib-«hex 64»-«alnum 16»",
    "resend_key": "re_«alnum 8»_«alnum 24»",
    "meta_token": "EAA«alnum 180»",
    "x_bearer_token": "A" * 21 + "«alnum 90»",
    "stripe_key": "sk_live_«alnum 24»",
    "stripe_webhook_secret": "whsec_«alnum 32»",
    "shopify_token": "shpat_«hex 32»",
    "square_token": "sq0atp-«url 22»",
    "braintree_token": "access_token$production$«b36 16»$«hex 32»",
    "plaid_token": "access-production-«uuid»",
    "woocommerce_secret": "cs_«hex 40»",
    "linear_key": "lin_api_«alnum 40»",
    "notion_token": "ntn_«alnum 46»",
    "airtable_token": "pat«alnum 14».«hex 64»",
    "figma_token": "figd_«url 40»",
    "hubspot_token": "pat-eu1-«uuid»",
    "dropbox_token": "sl.«url 136»",
    "mapbox_token": "sk.eyJ«alnum 60»",
    "contentful_token": "CFPAT-«url 43»",
    "typeform_token": "tfp_«url 59»",
    "jwt": "eyJ«url 33».eyJ«url 60».«url 43»",
    "age_key": "AGE-SECRET-KEY-1«upper 58»",
    "extended_private_key": "xprv«b58 107»",
    "nostr_key": "nsec1«b36 58»",
    "putty_key": "PuTTY-User-Key-File-«digits 1»: ssh-rsa\nEncryption",
    "otp_seed": "otpauth://totp/Acme?secret=«b32 32»",
    "password_hash": "$2b$12$«alnum 53»",
}


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.rule)
def test_each_shape_is_found_and_named(shape):
    for seed in range(5):
        key = fill(SAMPLES[shape.rule], seed)
        (finding,) = find_secrets(f"Try {key} and tell me.")
        assert (finding.rule, finding.start) == (shape.rule, 4)
        assert finding.end == 4 + len(key) or shape.rule == "putty_key"  # that one is known by its header
    assert describe(shape.rule) == shape.label


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.rule)
def test_talk_about_a_prefix_passes(shape):
    for prefix in shape.prefixes.split():
        assert (
            find_secrets(f"They start with {prefix} as in {prefix}{'x' * 48} or {prefix}your-own-key-goes-here") == []
        )
