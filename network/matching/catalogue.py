"""Some hundreds of kinds of work. A row of trades.tsv has a name, jargon, and things that its buyers say.

All of it is model-written. After changing it, renew the stored vectors as landmarks.py says.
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
    rows = (
        line.split("\t") for line in (Path(__file__).with_name("data") / "trades.tsv").read_text("utf-8").splitlines()
    )
    return [Trade(name, jargon, problems) for name, jargon, *problems in rows]
