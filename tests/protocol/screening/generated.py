"""Credentials made up at run time, so that the repository holds nothing shaped like one."""

import base64
import random
import re
import string

from mnemonic import Mnemonic

ALPHABETS = {
    "alnum": string.ascii_letters + string.digits,
    "url": string.ascii_letters + string.digits + "-_",
    "b64": string.ascii_letters + string.digits + "+/",
    "b58": "".join(sorted(set(string.ascii_letters + string.digits) - set("0OIl"))),
    "b36": string.ascii_lowercase + string.digits,
    "b32": string.ascii_uppercase + "234567",
    "upper": string.ascii_uppercase + string.digits,
    "hex": "0123456789abcdef",
    "digits": string.digits,
}
_SLOT = re.compile(r"«(\w+)(?: (\d+))?»")


def fill(template, seed=0):
    """Replace each «alphabet length», «uuid», «password» and «words count» in the template."""
    generator = random.Random(f"{seed} {template}")

    def draw(kind, length):
        if kind == "uuid":
            return "-".join(draw("hex", part) for part in (8, 4, 4, 4, 12))
        if kind == "password":
            return f"{generator.choice(['Otter', 'maple', 'Quill'])}{draw('digits', 2)}{generator.choice('!#*')}x"
        if kind == "words":
            return Mnemonic("english").to_mnemonic(generator.randbytes(length * 4 // 3))
        return "".join(generator.choices(ALPHABETS[kind], k=length))

    return _SLOT.sub(lambda slot: draw(slot[1], int(slot[2] or 0)), template)


def card(prefix, length, seed=0):
    body = prefix + fill(f"«digits {length - len(prefix) - 1}»", seed)
    weighted = (int(digit) * (2 - place % 2) for place, digit in enumerate(reversed(body)))
    return body + str(-sum(value // 10 + value % 10 for value in weighted) % 10)


def iban(country, account):
    rearranged = "".join(str(int(character, 36)) for character in f"{account}{country}00")
    return f"{country}{98 - int(rearranged) % 97:02}{account}"


def in_fours(text, gap=" "):
    return gap.join(text[start : start + 4] for start in range(0, len(text), 4))


def b64(text):
    return base64.b64encode(text.encode()).decode()
