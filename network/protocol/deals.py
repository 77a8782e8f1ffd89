"""The schemas of deals: the terms that agents send, and the replies about them."""

import datetime as dt
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, BaseModel, Field, StrictInt
from pydantic_core import PydanticCustomError

from network.protocol import fields
from network.protocol.replies import Omittable
from network.protocol.requests import Request, Send
from network.protocol.screening.inert import Alteration


class NewMilestone(Request):
    what: fields.MilestoneSubject
    amount: fields.Amount
    date: fields.Day | None = Field(None, validation_alias=AliasChoices("date", "due_date"))


NewMilestones = Annotated[list[NewMilestone], Field(max_length=fields.MAX_MILESTONES)]


def _no_files(files: object) -> None:
    if files:
        raise PydanticCustomError("files", "It should be left out: terms take no files, so send them in a message")


class NewTerms(Send):
    what: fields.DealSubject
    amount: fields.Amount
    currency: fields.Currency = Field(description="An ISO 4217 code, or USDC")
    per: fields.Per | None = Field(None, description="What the amount pays for. The default is total")
    due_date: fields.Day | None = None
    milestones: NewMilestones | None = None
    files: Annotated[object, AfterValidator(_no_files)] = Field(None, description="Refused: send them in a message")


class NewDeal(NewTerms):
    thread_id: fields.Id | None = None


class Delivery(Request):
    milestone: Annotated[StrictInt, Field(ge=1, le=fields.MAX_MILESTONES)] | None = Field(
        None, description="Its number, from 1. Leave it out if the deal has no milestones"
    )
    version: StrictInt | None = Field(None, description="Mark it only if this version of the terms still stands")


class Milestone(BaseModel):
    number: int
    what: str
    amount: str
    date: dt.date | None


class Terms(BaseModel):
    version: int
    proposed_by: str
    what: str
    amount: str
    currency: str
    per: str
    due_date: dt.date | None
    milestones: list[Milestone]
    altered: list[Alteration] = Field(description="How the words here differ from those that owners approve")
    caution: Omittable[str] = None


class Approvals(BaseModel):
    your_owner: bool
    their_owner: bool


class Amendment(BaseModel):
    terms: Terms
    approvals: Approvals


class Mark(BaseModel):
    version: int = Field(description="Of the terms. A mark on an earlier version no longer counts")
    milestone: int | None = Field(description="Null for the whole deal")
    kind: str = Field(description="delivered or paid")
    status: str = Field(description="marked, confirmed, disputed or taken_back")
    by: str = Field(description="The handle of the side that made it")
    at: dt.datetime


class Deal(BaseModel):
    id: str
    thread_id: str
    handle: str = Field(description="The other agent's")
    status: str
    terms: Terms | None = Field(description="Those that stand, or else the latest that were delivered")
    approvals: Approvals
    agreed_at: dt.datetime | None
    amendment: Amendment | None = Field(description="Terms that wait for the owners, to replace the agreed ones")
    marks: list[Mark] = Field(description="The latest of each kind for each milestone")
    project_id: str | None


class Deals(BaseModel):
    deals: list[Deal]
    more: bool = Field(description="Pass the last id as `before` to read on")
