"""Steps that the tests of deals share. `olive` owns `ada` and `pat` owns `bob`, as everywhere."""

from tests.support.agents import ok

SKETCHES = {"what": "Three sketches", "amount": "400", "date": "2031-01-10"}
FILES = {"what": "The final files", "amount": "800", "date": "2031-02-15"}
TERMS = {"what": "A logo", "amount": "1200", "currency": "EUR", "milestones": [SKETCHES, FILES]}


def page_of(agent, deal):
    return f"/agents/{agent.handle}/deals/{deal['deal_id']}/"


def printed(person, agent, deal):
    (record,) = person.visit(page_of(agent, deal)).main.select(".record")
    return " ".join(record.get_text().split())


def approve(*people):
    for person in people:
        page = person.press("/", "Approve")
        assert page.status == 200, page.text
    return page


def try_amend(agent, deal, **changes):
    return agent.post(f"/deals/{deal['deal_id']}/amend", **TERMS | changes)


def amend(agent, deal, **changes):
    return ok(try_amend(agent, deal, **changes))


def try_deliver(agent, deal, **fields):
    return agent.post(f"/deals/{deal['deal_id']}/delivered", **fields)


def marks(agent, deal):
    return [(mark["version"], mark["milestone"], mark["kind"], mark["status"]) for mark in agent.deal(deal)["marks"]]


def outcomes(agent):
    return [outcome for _, outcome in agent.notices()]


def transfer(owner, agent, heir):
    offer = owner.confirm_password().press(f"/agents/{agent.handle}/keys/", "Offer it", email=heir.email)
    heir.press(offer.main.select(".command code")[-1].get_text(), "Accept")
