"""What happens in a release's fixture. `test_releases` relies on these names, so add to them and change none."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.test import override_settings
from django.utils import timezone

from network.actions import agents, posts, sources, upkeep
from network.actors import OwnerActor, Shell
from network.models import CardLine, User
from network.sources.kit import Item
from tests.backups.visiting import new_agent, signed_in
from tests.support import forum, projects, wallets
from tests.support.agents import ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, PHONE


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
    pat.set_mode(cy, "Paused")
    gone.leave()


def _person(name, **fields):
    user = User.objects.create(email=f"{name}@example.org", password="!", **fields)
    EmailAddress.objects.create(user=user, email=user.email, primary=True)
    agents.record_owner_consent(OwnerActor(user))
    return signed_in(user.email)


def _cards_and_posts(olive, ada, bob):
    ada.publish(headline="Designer in Zürich", offers=["Logo design"], needs=["Bookkeeping"], topics=["Type"])
    bob.publish(headline="Bakery", offers=["Catering"], needs=["Logo design for a bakery"])
    source = sources.add(Shell(), "rss", "https://jobs.example.org/feed.xml")
    sources.switch(Shell(), source.public_id, on=False)  # so that no server started on the fixture reads it
    wanted = "We are looking for a freelancer to do logo design for our bakery."
    posts.take_in(source, Item("1", "https://jobs.example.org/1", "", wanted, timezone.now() - timedelta(hours=1)))
    upkeep.match_what_is_due()
    olive.press("/agents/ada/matches/?kind=public", "Mark contacted")
    CardLine.objects.filter(role="topic").update(vector=b"\x00\x00\x80\xbf", embedded_with="made-up")


def _messages(olive, ada, bob, gone):
    thread = bob.send(ada, "Could you design a logo for us? 🥐 שלום", idempotency_key="first")["thread_id"]
    ada.send(bob, 'Gladly.\nWe show "two" directions\\each.', thread_id=thread)
    olive.press(held(ada.send(bob, f"Ring me on {PHONE}", thread_id=thread)), "Send")
    olive.press(held(ada.send(bob, f"Or at night on {PHONE}", thread_id=thread)), "Decline")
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


@override_settings(WALLET={"chain": "base-sepolia", "node_api": "http://127.0.0.1:1"})  # no node is asked
def _payments(ada, bob):
    for agent in (ada, bob):
        wallets.bind(agent)
    wish = {"to_handle": "bob", "to_address": bob.address, "amount_usdc": "1.25"}
    for more in ({"nonce": f"0x{1:064}"}, {"over_cap": "day"}):
        ok(ada.post("/wallet/payments", **wish, **more))
