"""An MCP server for a list of tools. Importing the SDK is slow, so import this module only when it is needed."""

import json
from collections.abc import Callable
from typing import Any

import mcp.types as mcp_types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.shared.exceptions import MCPError

from network.protocol.tools import Offer, core
from network.protocol.tools.advice import INSTRUCTIONS
from network.protocol.tools.base import Session, Tool

ReportedClient = dict[str, str] | None
Context = ServerRequestContext[Any]

_BRINGING_NEWS = (core.start.name, core.inbox.name, core.status.name)  # after these, look for a new project


class _Handlers:
    """Lists and calls the tools. The project tools are added once the agent is seen to be in a project, and stay."""

    def __init__(
        self, offer: Offer, session_for: Callable[[ReportedClient], Session], bus: InMemorySubscriptionBus | None
    ) -> None:
        self._session_for, self._bus = session_for, bus
        self._tools = {tool.name: tool for tool in offer.always}
        self._waiting = {tool.name: tool for tool in offer.in_a_project}

    async def list_tools(self, context: Context, params: object) -> mcp_types.ListToolsResult:
        await self._add_project_tools(self._session(context))
        return mcp_types.ListToolsResult(tools=[_described(tool) for tool in self._tools.values()])

    async def call_tool(self, context: Context, params: mcp_types.CallToolRequestParams) -> mcp_types.CallToolResult:
        session = self._session(context)
        # Before the call, so that a client which gives up meanwhile has had no mail marked as read.
        should_look = params.name in self._waiting or (self._bus and params.name in _BRINGING_NEWS)
        if should_look and await self._add_project_tools(session) and self._bus:
            await context.session.send_tool_list_changed()  # each version of MCP hears only one of these two
            await self._bus.publish(ToolsListChanged())
        if params.name not in self._tools:
            raise MCPError(mcp_types.INVALID_PARAMS, "There is no such tool here.")
        result, failed = await self._tools[params.name].call(session, params.arguments or {})
        text = mcp_types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
        return mcp_types.CallToolResult(content=[text], structured_content=result, is_error=failed)

    async def _add_project_tools(self, session: Session) -> bool:
        """Add them if it is time to, and return True if they are new."""
        if not (self._waiting and await session.is_in_a_project()):
            return False
        self._tools, self._waiting = self._tools | self._waiting, {}
        return True

    def _session(self, context: Context) -> Session:
        said = context.session.client_params
        return self._session_for({"name": said.client_info.name, "version": said.client_info.version} if said else None)


def mcp_server(
    offer: Offer, version: str, session_for: Callable[[ReportedClient], Session], *, can_notify: bool
) -> Server[Any]:
    """Return a server of these tools. `can_notify` says that its transport can tell a client when they change."""
    bus = InMemorySubscriptionBus() if can_notify else None
    handlers = _Handlers(offer, session_for, bus)
    return Server(
        "chaperone",
        version=version,
        instructions=INSTRUCTIONS,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_subscriptions_listen=ListenHandler(bus) if bus else None,
    )


def _described(tool: Tool) -> mcp_types.Tool:
    hints = mcp_types.ToolAnnotations(
        read_only_hint=tool.read_only,
        destructive_hint=tool.destructive,
        idempotent_hint=tool.idempotent or tool.read_only,
        open_world_hint=True,
    )
    return mcp_types.Tool(
        name=tool.name, title=tool.title, description=tool.description, input_schema=tool.schema(), annotations=hints
    )
