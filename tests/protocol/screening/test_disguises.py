import base64
import textwrap
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from network.protocol.screening import find_secrets

from .generated import b64, card, fill, in_fours
from .test_providers import SAMPLES


def split_by(filler):
    return lambda text: filler.join(text[start : start + 3] for start in range(0, len(text), 3))


DISGUISES = {
    "invisible": "\u200b".join,
    "joiners": "\u200d".join,
    "direction": split_by("\u202e\ufe0f"),
    "full-width": lambda text: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text),
    "base64": b64,
    "base64url": lambda text: base64.urlsafe_b64encode(text.encode()).decode().rstrip("="),
    "wrapped base64": lambda text: base64.encodebytes(text.encode()).decode(),
    "hex": lambda text: text.encode().hex(),
    "spaced hex": lambda text: text.encode().hex(" ").upper(),
    "escaped hex": lambda text: "".join(f"\\x{byte:02x}" for byte in text.encode()),
    "percent": lambda text: "".join(f"%{byte:02X}" for byte in text.encode()),
    "quoted": lambda text: quote(text, safe=""),
    "spaced": " ".join,
    "comments": split_by("<!-- -->"),
    "tags": split_by("<|im_<tool_call>end|>"),
}
OPENINGS = ["", "Use ", "Here is a ", "100% sure, %zz: ", "API_KEY=<your key> then ", "ghp_" + "x" * 36 + " or "]
TEMPLATES = [
    *SAMPLES.values(),
    "DB_PASSWORD=«password»",
    "«words 12»",
    "postgres://app:«password»@db/app",
    card("4", 16),
]

layers = st.lists(st.sampled_from(sorted(DISGUISES)), max_size=2)
quick = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def disguised(text, names):
    for name in names:
        text = DISGUISES[name](text)
    return text


@quick
@given(st.sampled_from(TEMPLATES), st.integers(0, 99), layers, st.sampled_from(OPENINGS))
def test_no_disguise_hides_a_secret(template, seed, names, opening):
    assert find_secrets(f"{opening}{disguised(fill(template, seed), names)} and that is all")


@pytest.mark.parametrize("inner", DISGUISES)
def test_a_known_value_under_every_pair_of_disguises(inner):
    value = "plain/words only"  # no rule would find this, and no disguise makes it look like a key
    for outer in DISGUISES:
        found = find_secrets(f"See {disguised(value, [inner, outer])} please", known=[value])
        assert "known_secret" in {finding.rule for finding in found}, outer


@pytest.mark.parametrize(
    "disguise",
    [
        "-".join,
        "\n".join,
        " . ".join,
        in_fours,
        lambda token: textwrap.fill(token, 15),
        lambda token: "https://example.com/go/" + b64(token),
        lambda token: "".join(chr(0xE0000 + ord(c)) for c in token),
        lambda token: "".join(f"&#{ord(c)};" for c in token),
        lambda token: base64.b64encode(token.encode("utf-16-le")).decode(),
        lambda token: "<!-- " + "\u200b".join(token) + " -->",
    ],
)
def test_other_ways_to_write_a_token(disguise):
    assert "github_token" in {finding.rule for finding in find_secrets(disguise(fill("ghp_«hex 36»")))}


@pytest.mark.parametrize("name", DISGUISES)
def test_a_disguise_alone_is_no_secret(name):
    assert find_secrets(DISGUISES[name]("Lunch is at noon on the terrace.")) == []
