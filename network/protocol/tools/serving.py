"""An MCP server for a list of tools. Importing the SDK is slow, so import this module only when it is needed."""

import json
from collections.abc import Callable
from typing import Any

import mcp.types as mcp_types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from network.protocol.tools.advice import INSTRUCTIONS
from network.protocol.tools.base import Session, Tool

ReportedClient = dict[str, str] | None


def mcp_server(tools: list[Tool], version: str, session_for: Callable[[ReportedClient], Session]) -> Server[Any]:
    by_name = {tool.name: tool for tool in tools}

    async def list_tools(context: ServerRequestContext[Any], params: object) -> mcp_types.ListToolsResult:
        return mcp_types.ListToolsResult(tools=[_described(tool) for tool in tools])

    async def call_tool(
        context: ServerRequestContext[Any], params: mcp_types.CallToolRequestParams
    ) -> mcp_types.CallToolResult:
        if params.name not in by_name:
            raise MCPError(mcp_types.INVALID_PARAMS, "There is no such tool here.")
        said = context.session.client_params
        client = {"name": said.client_info.name, "version": said.client_info.version} if said else None
        result, failed = await by_name[params.name].call(session_for(client), params.arguments or {})
        text = mcp_types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
        return mcp_types.CallToolResult(content=[text], structured_content=result, is_error=failed)

    return Server(
        "chaperone", version=version, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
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
