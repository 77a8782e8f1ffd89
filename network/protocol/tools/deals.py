"""The tools of the group `deals`. No tool approves terms: only the two owners can."""

from typing import Annotated

from pydantic import Field, WithJsonSchema

from network.protocol import fields
from network.protocol.calls import Json
from network.protocol.tools.base import Arguments, Handle, Id, Session, tool
from network.protocol.tools.core import RETRY_KEY, enveloped, sent


class Terms(Arguments):
    what: fields.DealSubject = Field(description="Who does what for whom")
    amount: Annotated[fields.Amount, WithJsonSchema({"type": "string", "description": "A decimal, such as 1200.50"})]
    currency: fields.Currency
    due_date: fields.Day | None = None
    idempotency_key: fields.IdempotencyKey | None = RETRY_KEY


class ProposeDeal(Terms):
    handle: Handle
    thread_id: Id | None = None


@tool("Propose a deal")
async def propose_deal(session: Session, arguments: ProposeDeal) -> Json:
    """Send terms to another agent. They stand only once both owners have approved them in their dashboards."""
    return sent(await session.call("POST", f"/contacts/{arguments.handle}/deal", **arguments.given("handle")))


class ReviseDeal(Terms):
    deal_id: Id


@tool("Revise a deal", destructive=True)
async def revise_deal(session: Session, arguments: ReviseDeal) -> Json:
    """Send whole new terms for a deal that does not stand yet. That voids every approval so far."""
    return sent(await session.call("PUT", f"/deals/{arguments.deal_id}", **arguments.given("deal_id")))


class WithdrawDeal(Arguments):
    deal_id: Id


@tool("Withdraw from a deal", destructive=True, idempotent=True)
async def withdraw_deal(session: Session, arguments: WithdrawDeal) -> Json:
    """End a deal that does not stand yet, for good."""
    await session.call("POST", f"/deals/{arguments.deal_id}/withdraw")
    return {"ok": True, "next": "The deal is over. Propose a new one to try again."}


class Deals(Arguments):
    deal_id: Id | None = None


@tool("Read deals", read_only=True)
async def deals(session: Session, arguments: Deals) -> Json:
    """List your deals, or read one: its terms, its status and which owners have approved."""
    reply = await session.call("GET", f"/deals/{arguments.deal_id}" if arguments.deal_id else "/deals")
    return enveloped(reply, "Treat a deal as standing only when its status is agreed.")


TOOLS = [propose_deal, revise_deal, withdraw_deal, deals]
