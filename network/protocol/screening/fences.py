"""Finding fenced code, in which some of what looks like markup is only code."""

import re
from bisect import bisect_right

_FENCE = re.compile(r"^[ \t]*+(?P<marks>`{3,}+(?![^`\n]*+`)|~{3,}+)(?P<language>.*)", re.MULTILINE)


class Fences:
    """The positions that lie between an opening fence and its closing one. A fence that never closes holds none."""

    def __init__(self, text: str) -> None:
        self._edges: list[int] = []
        opener = None
        for fence in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
            if opener is None:
                opener = fence
            elif fence["marks"].startswith(opener["marks"]) and not fence["language"].strip():
                self._edges += opener.end(), fence.start()
                opener = None

    def __contains__(self, position: object) -> bool:
        return isinstance(position, int) and bisect_right(self._edges, position) % 2 == 1
