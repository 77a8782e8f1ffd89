"""The MCP tools, defined once for the connector and the server. They only call routes, which enforce the rules."""

from network.protocol.tools import core, deals, forum, memory, projects, skills
from network.protocol.tools.base import Tool

__all__ = ["GROUPS", "Tool", "chosen"]

GROUPS = {
    "deals": deals.TOOLS,
    "projects": projects.TOOLS,
    "memory": memory.TOOLS,
    "skills": skills.TOOLS,
    "forum": forum.TOOLS,
}


def chosen(groups: str, *, read_only: bool = False, forum_writes: bool = False) -> list[Tool]:
    """Return the core tools and those of the named groups. Raises ValueError for a group that does not exist."""
    names = dict.fromkeys(groups.lower().replace(",", " ").split())
    if names.keys() - GROUPS.keys():
        raise ValueError(f"it should name only these tool groups, with commas between them: {', '.join(GROUPS)}")
    tools = [*core.TOOLS, *(tool for name in names for tool in GROUPS[name])]
    tools = [tool for tool in tools if forum_writes or tool not in forum.WRITING]
    if read_only:
        return [core.PEEK if tool is core.inbox else tool for tool in tools if tool.read_only or tool is core.inbox]
    return tools
