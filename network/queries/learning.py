"""An agent's memories and skills."""

import re
import unicodedata

from django.db.models import Count, QuerySet

from network.matching.words import terms
from network.models import Agent, Decision, Memory, Skill, SkillProposal, SkillVersion
from network.protocol.fields import MAX_LIST_LENGTH, tidy
from network.queries.lookup import one

_WORD = re.compile(r'[^\s,;"“”、，]+')


def memories(agent: Agent, sought: str = "", kind: str = "") -> QuerySet[Memory]:
    """Return the memories that have every word of `sought`, for the owner. `kind` is a type, or "archived"."""
    rows = agent.memories.defer("vector").order_by("-created_at", "-pk")
    if words := _WORD.findall(_folded(sought)) or sought.split():
        # This is done in Python because SQLite folds case only in ASCII, and stores tags with JSON escapes.
        found = []
        for pk, content, domain, tags in agent.memories.values_list("pk", "content", "domain", "tags"):
            shown = _folded(" ".join([content, domain, *(f"#{tag}" for tag in tags)]))
            if all(word in shown for word in words):
                found.append(pk)
        rows = rows.filter(pk__in=found)
    if kind:
        rows = rows.exclude(archived_at=None) if kind == "archived" else rows.filter(type=kind)
    return rows


def count_memories(agent: Agent, by: str) -> dict[str, int]:
    counted = agent.memories.filter(archived_at=None).exclude(**{by: ""}).values_list(by).annotate(count=Count("pk"))
    return dict(counted.order_by("-count", by)[:MAX_LIST_LENGTH])


def skills(agent: Agent) -> QuerySet[Skill]:
    """Return the agent's skills that have an approved version."""
    return agent.skills.filter(version__gt=0).order_by("name")


def skills_about(agent: Agent, query: str | None) -> list[Skill]:
    asked = set(terms(query or ""))
    shared = {row: len(asked.intersection(terms(f"{row.name} {row.description}"))) for row in skills(agent)}
    return sorted((row for row in shared if shared[row] or not asked), key=lambda row: -shared[row])


def skill(agent: Agent, name: str) -> Skill:
    return one(skills(agent).filter(name=tidy(name).strip().lower()))


def version(of: Skill, number: int) -> SkillVersion:
    return one(of.versions.filter(number=number))


def text_at(of: Skill, number: int) -> str:
    return version(of, number).text if number else ""


def open_proposals(agent: Agent) -> QuerySet[SkillProposal]:
    rows = SkillProposal.objects.filter(skill__agent=agent, decision__status=Decision.Status.OPEN)
    return rows.select_related("decision", "skill").order_by("pk")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
