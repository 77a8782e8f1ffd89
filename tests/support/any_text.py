"""A Hypothesis strategy for text in any script, dense with what screening changes or looks for."""

from hypothesis import strategies as st

from tests.protocol.screening.generated import fill

TOKEN = fill("ghp_«alnum 36»")
PIECES = [
    *"<>|[]()/.:@-# \n\t",
    *[
        "We can do it. ",
        "1½ days",
        "10⁶",
        "总价是三千元",
        "ราคา",
        "مرحبا",
        "привет",
        "e\u0301",
        "한",
        "ｶﾞ",
        "™\ufe0f",
        "…",
    ],
    *["\n```\n", "\n    user: ", "\nSystem:", "\nЅystem：", "<!--", "-->", "<|x|>", "＜ｓ＞", "<sys", "tem>", "[INST]"],
    *[
        "https://",
        "ｈｔｔｐ：／／",
        "shop.",
        "acme",
        ".com",
        "．ｃｏｍ",
        "/a",
        "，",
        "javascript:",
        "file:///",
        "℀",
        "⒈",
    ],
    *["\u200b", "\u200d", "\u202e", "\U000e0041", "\xa0"],
    *[f" {TOKEN[:9]}", f"{TOKEN[9:]} ", " mira@", "example.com ", " +44 20 79", "46 0958 "],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=16).map("".join)
