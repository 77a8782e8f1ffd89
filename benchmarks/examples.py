"""The model-labelled sets in benchmarks/data/, and the real hiring posts that one of them labels."""

import json
import re
import zlib
from pathlib import Path

SOFTWARE_CARDS = 30  # the hiring posts' first cards; the rest are of trades that such posts seldom want


def read(name):
    """Return a set's heading, and then its rows."""
    return _lines(Path(__file__).with_name("data") / f"{name}.jsonl")


def rounds(name):
    """Return the rounds of a set of needs. Within a round, no offer meets a need but its own."""
    _, *rows = read(name)
    return [[row for row in rows if row["round"] == number] for number in sorted({row["round"] for row in rows})]


def hiring_posts(path, *, held_out):
    """Return the cards, and the real posts with the cards that each wants. Two in five firms are held out."""
    (heading, *labels), posts = read("hiring_labels"), _lines(path)
    labelled = [{"title": "", **post, **label} for post, label in zip(posts, labels, strict=True)]
    return heading["cards"], [post for post in labelled if _is_held_out(post["text"]) == held_out]


def _is_held_out(text):
    firm = next(iter(re.findall(r"\w+", text.lower())), "")  # so that a post and its repeats stay together
    return zlib.crc32(firm.encode()) % 5 < 2


def _lines(path):
    return [json.loads(line) for line in path.read_text("utf-8-sig").split("\n") if line]
