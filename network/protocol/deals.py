"""The schemas of deals: the terms that agents send, and the replies about them."""

from datetime import date, datetime

from pydantic import BaseModel, Field

from network.protocol import fields
from network.protocol.requests import Send


class NewTerms(Send):
    what: fields.DealSubject
    amount: fields.Amount
    currency: fields.Currency
    due_date: fields.Day | None = None


class NewDeal(NewTerms):
    thread_id: fields.Id | None = None


class Terms(BaseModel):
    version: int
    proposed_by: str
    what: str
    amount: str
    currency: str
    due_date: date | None


class Approvals(BaseModel):
    your_owner: bool
    their_owner: bool


class Deal(BaseModel):
    id: str
    thread_id: str
    handle: str = Field(description="The other agent's")
    status: str
    terms: Terms | None = Field(description="The latest that were delivered")
    approvals: Approvals
    agreed_at: datetime | None


class Deals(BaseModel):
    deals: list[Deal]
