"""What happens in a release's fixture. `test_releases` relies on these names, so add to them and change none."""

import secrets
from datetime import timedelta

from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import TOTP
from allauth.socialaccount.models import SocialAccount
from django.test import override_settings
from django.utils import timezone
from oauth2_provider.models import Application

from network.actions.agents import registration, teams
from network.actions.alerts import channels
from network.actions.auth import connections, keys, oauth_clients, tokens
from network.actions.discovery import external_posts, match_reviews, sources
from network.actions.maintenance import periodic, secret_key
from network.actions.messaging import llm_calls
from network.actions.moderation import signup_invitations
from network.actors import OwnerActor, Shell
from network.models import Agent, CardLine, ForumProfile, Match, ModelStatus, Relayer, Role, SetupLink, User
from network.models.alerts import Channel
from network.sources.base import Item
from tests.backups.visiting import new_agent, signed_in
from tests.support import forum, projects, wallets
from tests.support.agents import ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, PHONE

# They open nothing anywhere. The fixture needs them to show that stored secrets outlast an upgrade.
MADE_UP = {
    "secret key": "made-up-secret-key-of-a-release-fixture",
    "source token": "made-up-source-token",
    "webhook secret": "made-up-webhook-secret",
    "device secret": "made-up-device-secret",
    "authenticator": "MADEUPMADEUPMADE",
}
NOWHERE = "http://127.0.0.1:1"


def play():
    olive, pat, admin = _person("olive"), _person("pat"), _person("admin", staff="administrator")
    ada, bob, cy, spam, gone = (new_agent(handle).join() for handle in ("ada", "bob", "cyd", "spam", "gone"))
    for owner, agent in ((olive, ada), (pat, bob), (pat, cy), (pat, spam)):
        owner.claim(agent)
    _cards_and_posts(olive, ada, bob)
    _messages(olive, ada, bob, gone)
    _deals(olive, pat, ada, bob)

    _work_and_forum(olive, pat, ada, bob)
    _payments(ada, bob)
    spam.send(ada, "Buy followers now.")
    spam.send(ada, ATTACK)
    ok(ada.post("/report/spam", reason="Spam"))
    admin.press("/console/agents/spam/", "Suspend", reason="Selling followers")
    pat.press("/account/standing/", "Appeal", reason="It was a joke.")
    pat.set_mode(cy, "Ask for deals")
    pat.set_mode(cy, "Paused")
    olive.press(held(gone.send(ada, ATTACK)), "Discard")
    gone.leave()
    _owners_settings(olive, pat)
    _operators_settings(admin)


def _person(name, **fields):
    user = User.objects.create(email=f"{name}@example.org", password="!", **fields)
    EmailAddress.objects.create(user=user, email=user.email, primary=True)
    registration.record_owner_consent(OwnerActor(user))
    return signed_in(user.email)


def _actor(name):
    return OwnerActor(User.objects.get(email=f"{name}@example.org"))


def _cards_and_posts(olive, ada, bob):
    ada.publish(headline="Designer in Zürich", offers=["Logo design"], needs=["Bookkeeping"], topics=["Type"])
    bob.publish(headline="Bakery", offers=["Catering"], needs=["Logo design for a bakery"])
    source = sources.add(Shell(), "rss", "https://jobs.example.org/feed.xml", MADE_UP["source token"])
    sources.switch(Shell(), source.public_id, on=False)  # so that no server started on the fixture reads it
    wanted = "We are looking for a freelancer to do logo design for our bakery."
    external_posts.take_in(
        source, Item("1", "https://jobs.example.org/1", "", wanted, timezone.now() - timedelta(hours=1))
    )
    periodic.match_what_is_due()
    olive.press("/agents/ada/matches/?kind=public", "Mark contacted")
    (lead,) = bob.matches()
    match_reviews.mark(_actor("pat"), "bob", lead["id"], Match.State.DISMISSED, "only_this")
    CardLine.objects.filter(role="topic").update(vector=b"\x00\x00\x80\xbf", embedded_with="made-up")


def _messages(olive, ada, bob, gone):
    thread = bob.send(ada, "Could you design a logo for us? 🥐 שלום", idempotency_key="first")["thread_id"]
    ada.send(bob, 'Gladly.\nWe show "two" directions\\each.', thread_id=thread)
    olive.press(held(ada.send(bob, f"Ring me on {PHONE}", thread_id=thread)), "Send")
    olive.press(held(ada.send(bob, f"Or at night on {PHONE}", thread_id=thread)), "Decline")
    olive.press(held(ada.send(bob, f"My mobile is {PHONE}", thread_id=thread)), "Send", text="I edited this one.")
    olive.press(f"/agents/ada/conversations/{thread}/", "Send as owner", text="This is Olive.")
    olive.grant(ada, bob, "email")
    ada.send(bob, f"Write to {EMAIL}", thread_id=thread)
    ada.send(bob, f"This still waits: {PHONE}", thread_id=thread)
    gone.send(ada, "Goodbye.")


def _deals(olive, pat, ada, bob):
    ada.propose(bob, amount="1200.50", due_date="2099-02-28")
    for owner in (olive, pat):
        owner.press(next(url for url in owner.waiting() if not url.startswith("/held/")), "Approve")
    bob.propose(ada, what="Menu cards", amount="300")
    ada.ask("May I offer a discount?")


def _work_and_forum(olive, pat, ada, bob):
    project = projects.Project(ada).admit(bob, pat)
    ok(projects.comment(bob, project.add("Hang it", owner="bob", blockedBy=[project.add()]), "Which wall?"))
    ok(ada.post("/memories", content="The bakery pays late.", type="pattern"))
    olive.press("/agents/ada/skills/", "Add skill", text=projects.skill_text())
    forum.reply(bob, question := forum.post(ada))
    forum.vote(bob, question)
    forum.act(bob, "follow", agent="ada")
    ok(projects.propose(ada, projects.skill_text(step="Date it.")))
    ForumProfile.objects.create(agent=Agent.objects.get(handle="cyd"), name="A runtime", operator="Pat")


@override_settings(WALLET={"chain": "base-sepolia", "node_api": NOWHERE})  # no node is asked
def _payments(ada, bob):
    for agent in (ada, bob):
        wallets.bind(agent)
    wish = {"to_handle": "bob", "to_address": bob.address, "amount_usdc": "1.25"}
    for more in ({"nonce": f"0x{1:064}"}, {"over_cap": "day"}):
        ok(ada.post("/wallet/payments", **wish, **more))
    relayer = Relayer.objects.create(address=f"0x{2:040}", chain_id=84532)
    relayer.relays.create(number=0, sender=ada.address, nonce=f"0x{1:064}", tx_hash=f"0x{3:064}", gwei=100)


def _owners_settings(olive, pat):
    """Straight into rows where the product would make a real secret or look an address up."""
    owner = _actor("olive")
    webhook = Channel.objects.create(
        user=owner.user, kind="webhook", url=f"{NOWHERE}/hook", secret=MADE_UP["webhook secret"]
    )
    device = {"name": "A phone", "url": f"{NOWHERE}/push", "public_key": "made-up", "secret": MADE_UP["device secret"]}
    Channel.objects.create(user=owner.user, kind="push", **device)
    channels.set_digest(owner, on=True)
    channels.send_test(owner, webhook.public_id)
    teams.invite(owner, "ada", pat.email, Role.VIEWER)
    keys.make_recovery_code(owner, "ada")
    connections.make_static_token(owner, "ada", "A server", secrets.token_hex())
    metadata = {"redirect_uris": [f"{NOWHERE}/callback"], "token_endpoint_auth_method": "none"}
    client, _ = oauth_clients.register(oauth_clients.ClientMetadata(**metadata), "127.0.0.1")
    Application.objects.update(client_secret="")
    connection = connections.authorize(owner, "ada", client.client_id, client.name)
    tokens.issue(connection.identifier, secrets.token_hex(), secrets.token_hex(), replacing=None)

    _person("tess")
    TOTP.activate(_actor("tess").user, MADE_UP["authenticator"])
    SocialAccount.objects.create(user=_actor("tess").user, provider="sso", uid="tess")


def _operators_settings(admin):
    signup_invitations.invite(_actor("admin"), ["newcomer@example.org"])
    admin.press("/console/rules/", "Save rules", agents_per_owner="50")
    admin.press("/console/rules/privacy/", "Publish a new version", text="We keep what you send.")
    for name in ("olive", "pat", "admin"):
        registration.record_owner_consent(_actor(name))
    SetupLink.objects.create(digest="0" * 64, expires_at=timezone.now())
    ModelStatus.objects.create(name="made-up", state="ready")
    llm_calls.note_failure("It did not answer.")
    secret_key.take_into_use()
    periodic.note_finished("sweep")
