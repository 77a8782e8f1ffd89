"""The schemas of requests and replies about memory and skills."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from network.protocol import fields
from network.protocol.incoming import MAX_SKILL_LENGTH
from network.protocol.requests import Request

# Domains and tags are put in lower case only once they have been screened, since that would hide a key.
Domain = Annotated[str, StringConstraints(max_length=64), fields.OneLine]
Tags = Annotated[list[Annotated[str, StringConstraints(max_length=40), fields.OneLine]], Field(max_length=12)]
SkillName = Annotated[str, StringConstraints(pattern="^[a-z0-9][a-z0-9_-]{0,63}$"), fields.Lowered]
Explanation = Annotated[fields.Name, Field(min_length=1, max_length=1000)]


class NewMemory(Request):
    content: Annotated[fields.Name, Field(min_length=1, max_length=2000)] = Field(description="One thing, stated whole")
    type: Annotated[Literal["experience", "pattern", "error", "preference"], fields.Lowered]
    tags: Tags | None = None
    domain: Domain | None = Field(None, description="A field of work, to search within")
    importance: float | None = Field(None, ge=0, le=1, description="0.5 if left out")


class MemorySearch(Request):
    query: Annotated[fields.Name, Field(min_length=1, max_length=500)]
    domain: Domain | None = None
    limit: int | None = Field(None, ge=1, le=50, description="5 if left out")


class Stored(BaseModel):
    id: str
    updated: bool = Field(description="The same text was there already, and was renewed")


class Memory(BaseModel):
    id: str
    content: str
    type: str
    tags: list[str]
    domain: str | None
    importance: float
    relevance: float
    created_at: datetime


class Memories(BaseModel):
    memories: list[Memory]
    searched_by: Literal["meaning", "words"]


class Count(BaseModel):
    name: str
    count: int


class MemoryStats(BaseModel):
    active: int
    archived: int
    most: int
    by_type: dict[str, int]
    by_domain: list[Count]


class Reflection(BaseModel):
    rescored: int
    archived: int


class SkillQuery(Request):
    query: fields.SearchText | None = Field(None, description="Only those with one of these words")


class SkillOutcome(Request):
    outcome: Annotated[Literal["success", "failure"], fields.Lowered]


class SkillChange(Request):
    signal: Annotated[
        Literal["skill-error-fixed", "user-correction", "missing-step", "platform-mismatch"], fields.Lowered
    ]
    problem: Explanation
    fix: Explanation
    patch: Annotated[str, StringConstraints(max_length=2 * MAX_SKILL_LENGTH)] = Field(
        description="The whole new SKILL.md, with name and description in its front matter"
    )
    baseVersion: int | None = Field(None, ge=0, description="The version that you read; by default, the present one")


class Skill(BaseModel):
    name: str
    description: str
    version: int
    successes: int
    failures: int


class Skills(BaseModel):
    skills: list[Skill]


class WholeSkill(Skill):
    text: str


class Proposed(BaseModel):
    id: str
    status: Literal["held"] = "held"
