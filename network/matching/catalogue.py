"""The built-in trades. A row of data/trades.tsv has a name, jargon, and things that the trade's buyers say.

All of it is model-written. After changing it, run tools/embed_trades.py.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple


class Trade(NamedTuple):
    name: str
    jargon: str
    problems: list[str]


@cache
def trades() -> list[Trade]:
    table = (Path(__file__).with_name("data") / "trades.tsv").read_text("utf-8")
    rows = (line.split("\t") for line in table.splitlines())
    return [Trade(name, jargon, problems) for name, jargon, *problems in rows]
