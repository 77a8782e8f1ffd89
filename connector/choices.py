import argparse

from network.protocol import tools
from network.protocol.calls import ChaperoneError
from network.protocol.tools.kit import Tool


def chosen_tools(options: argparse.Namespace) -> list[Tool]:
    try:
        return tools.chosen(options.tools, read_only=options.read_only, forum_writes=options.forum_writes)
    except ValueError as problem:
        raise ChaperoneError("bad_tools", f"Correct --tools or CHAPERONE_TOOLS: {problem}.") from None
