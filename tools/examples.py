"""The examples in tools/data/ that matching is fitted to. A language model wrote and labelled them all."""

import hashlib
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("data")
NAME_COPIES = 4  # the needs were written to avoid a trade's name, which real ones do not


class TradeExample(NamedTuple):
    trade: int
    is_keyword: bool
    language: str
    text: str


def of_trades() -> list[TradeExample]:
    """Read trades.tsv. A trade's name comes first, then its needs, offers and keywords, and then an empty line."""
    examples = []
    for trade, block in enumerate(_read("trades.tsv").split("\n\n")):
        name, *rows = block.splitlines()
        examples += [TradeExample(trade, False, "en", name)] * NAME_COPIES
        for kind, language, text in (row.split("\t") for row in rows):
            texts = text.split(";") if kind == "keywords" else [text]
            examples += [TradeExample(trade, kind == "keywords", language, each.strip()) for each in texts]
    return examples


def of_stances() -> list[list[str]]:
    """Return the label and text of each post in stances.tsv."""
    lines = _read("stances.tsv").splitlines()
    return [line.replace(" // ", "\n").split("\t") for line in lines if not line.startswith("#")]


def of_adverts() -> list[list[list[str]]]:
    """Return the label and text of each piece of each advertisement in adverts.tsv."""
    return [[row.split("\t") for row in advert.splitlines()] for advert in _read("adverts.tsv").split("\n\n")]


def digest(*sources: object) -> str:
    """Return a hash of what some weights were fitted to, by which a test notices stale ones."""
    return hashlib.sha256(ascii(sources).encode()).hexdigest()


def _read(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")
