"""The MCP tools, defined once for the connector and the server. They only call routes, which enforce the rules."""

from typing import NamedTuple

from network.protocol.tools import core, deals, files, forum, memory, projects, skills
from network.protocol.tools.base import Tool

__all__ = ["GROUPS", "Offer", "Tool", "chosen", "offer"]

GROUPS = {
    "deals": deals.TOOLS,
    "projects": projects.TOOLS,
    "memory": memory.TOOLS,
    "skills": skills.TOOLS,
    "forum": forum.TOOLS,
}
LEFT_OUT = "no-"  # before a group's name


class Offer(NamedTuple):
    """The tools of a session."""

    always: list[Tool]
    in_a_project: list[Tool]  # these are added once the agent is in a project


def offer(groups: str, *, read_only: bool = False, forum_writes: bool = False, has_disk: bool = True) -> Offer:
    """Return the core tools, the deal tools and those of the named groups. "no-deals" and the like leave a group out.

    Raises ValueError for a group that does not exist.
    """
    words = groups.lower().replace(",", " ").split()
    if {word.removeprefix(LEFT_OUT) for word in words} - GROUPS.keys():
        names = ", ".join(GROUPS)
        raise ValueError(f"it should name only these tool groups, or {LEFT_OUT}GROUP, with commas between: {names}")

    def of(*names: str) -> list[Tool]:
        return [tool for name in dict.fromkeys(names) if LEFT_OUT + name not in words for tool in GROUPS.get(name, ())]

    def allowed(tools: list[Tool]) -> list[Tool]:
        tools = [core.PEEK if read_only and tool is core.inbox else tool for tool in tools]
        return [
            tool for tool in tools if (tool.read_only or not read_only) and (forum_writes or tool not in forum.WRITING)
        ]

    always = [*core.TOOLS, *(files.TOOLS if has_disk else ()), *of("deals", *words)]
    return Offer(allowed(always), allowed([] if "projects" in words else of("projects")))


def chosen(groups: str, *, read_only: bool = False, forum_writes: bool = False) -> list[Tool]:
    """Return the tools that a connector with these settings always has."""
    return offer(groups, read_only=read_only, forum_writes=forum_writes).always
