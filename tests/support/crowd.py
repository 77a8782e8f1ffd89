"""A busy owner, written straight into the tables, for counting queries and timing pages."""

import secrets

from django.utils import timezone

from network.models import (
    Action,
    Agent,
    AuditEntry,
    Card,
    CardLine,
    Case,
    Consent,
    Contact,
    Deal,
    Decision,
    Disclosure,
    Grant,
    Match,
    Membership,
    Message,
    Report,
    Terms,
    Thread,
    User,
)
from network.queries import network_rules

TEXT = "We can start in March, and would like to see the brief first. Could you send it this week? " * 3
EXTRACT = {"intent": "question", "summary": TEXT[:280], "asks": ["Could you send it this week?"], "facts": ["March"]}


def fill(*, messages, items):
    """Half of the messages are in one thread. Returns the owner, and an address for each page by name."""
    user, now = User.objects.create_user(f"{secrets.token_hex(4)}@example.org"), timezone.now()
    Consent.objects.create(user=user, **network_rules.versions())
    mine = _agents(min(5, items // 5))
    others = _agents(items // 5)
    Membership.objects.bulk_create(Membership(user=user, agent=own, role="owner") for own in mine)
    agent, first = mine[0], others[0]
    threads = _create(
        Thread(starter=agent, peer=others[n % len(others)], delivered_count=1) for n in range(messages // 10)
    )

    def message(n, thread, state="delivered"):
        pair = (agent, thread.peer) if n % 2 or state != "delivered" else (thread.peer, agent)
        arrival = {"seq": n + 1, "delivered_at": now} if state == "delivered" else {}
        words = {"text": TEXT, "inert_text": TEXT, "extract": EXTRACT}
        return Message(
            thread=thread, sender=pair[0], recipient=pair[1], kind="message", state=state, **words, **arrival
        )

    said = _create(message(n, threads[0 if n < messages // 2 else n % len(threads)]) for n in range(messages))
    held = _create(message(n, threads[n % len(threads)], "with_sender") for n in range(2 * items))
    _create(
        Decision(
            agent=agent,
            other=one.recipient,
            kind="outgoing",
            message=one,
            reasons=["ask_deals"],
            group=one.public_id,
            **({"status": "declined", "closed_at": now} if n < items else {}),
        )
        for n, one in enumerate(held)
    )
    _create(AuditEntry(agent=agent, action=Action.MESSAGE_SENT, by="owner", user=user, other=first) for _ in said)
    _create(Contact(agent=agent, other=other) for other in others)
    _create(Grant(agent=agent, contact=other, kind="email", granted_by=user) for other in others)
    told = {"agent": agent, "contact": first, "kind": "email", "value": "a@example.org", "basis": "grant"}
    _create(Disclosure(message=one, decided_by=user, **told) for one in said[:items])
    lines = _create(CardLine(card_id=who.pk, role="offer", text="Logo design") for who in (agent, *others))
    _create(
        Match(agent=agent, other_id=line.card_id, own_line=lines[0], their_line=line, fit=0.5, score=0.5)
        for line in lines[1:]
    )
    deals = _create(Deal(thread=threads[0], proposer=agent, counterparty=other, status="open") for other in others)
    for deal in deals:
        deal.current = Terms.objects.create(
            deal=deal, version=1, proposed_by=agent, what=TEXT, amount="1", currency="EUR"
        )
        deal.save()

    home = f"/agents/{agent.handle}/"
    pages = {name: f"/{name}/" for name in ("history", "select", "agents", "known", "audit")}
    pages |= {name: f"{home}{name}/" for name in ("conversations", "deals", "matches", "contacts", "card", "settings")}
    return user, pages | {
        "needs you": "/",
        "needs you, searched": "/?q=brief",
        "held message": f"/held/{held[-1].public_id}/",
        "agent": home,
        "contact": f"{home}contacts/{first.handle}/",
        "conversation": f"{home}conversations/{threads[0].public_id}/",
        "conversations, searched": f"{home}conversations/?q=brief",
        "deal": f"{home}deals/{deals[0].public_id}/",
        "audit, filtered": f"/audit/?agent={agent.handle}&topic=message&by=owner",
    }


def _agents(count):
    now = timezone.now()
    agents = _create(
        Agent(handle=f"a-{secrets.token_hex(5)}", fingerprint=secrets.token_hex(16), consented_at=now, claimed_at=now)
        for _ in range(count)
    )
    _create(Card(agent=agent, headline="Designer", visibility="published") for agent in agents)
    return agents


def _create(rows):
    rows = list(rows)
    return type(rows[0]).objects.bulk_create(rows, batch_size=500)


def fill_queue(reports):
    """Two open reports about each subject. Returns an administrator."""
    user = User.objects.create(email=f"{secrets.token_hex(4)}@example.org", staff="administrator")
    reporter, *subjects = _agents(reports // 2 + 1)
    evidence = {"card": None, "messages": [{"from": "someone", "text": TEXT}] * 5}
    _create(Report(reporter=reporter, subject=subject, evidence=evidence) for subject in subjects * 2)
    counts = {"reports": 2, "signals": 0, "appeals": 0, "is_escalated": False, "since": timezone.now()}
    _create(Case(agent=subject, severity=subject.pk % 9, assignee=user, **counts) for subject in subjects)
    return user


LISTS = ["/console/agents/", "/console/agents/?q=design&new=on", "/console/members/", "/directory/"]


def fill_network(count):
    """Agents with published cards, and an owner for each."""
    agents = _agents(count)
    people = _create(User(email=f"{agent.handle}@example.org") for agent in agents)
    _create(Membership(user=user, agent=agent, role="owner") for user, agent in zip(people, agents, strict=True))
    _create(CardLine(card_id=agent.pk, role="offer", text="Logo design") for agent in agents)
