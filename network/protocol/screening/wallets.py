"""Finding wallets' recovery phrases and private keys. entropy.py finds keys in hex, by the words near them."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from mnemonic import Mnemonic

from .context import before, in_link
from .findings import Finding
from .traced import Traced

_SHORTEST_PHRASE = 12
_WORD = re.compile(r"[a-z]+")
_LETTERS_ONLY = bytes(byte if chr(byte) in "abcdefghijklmnopqrstuvwxyz" else ord(" ") for byte in range(256))

_BASE58 = "[1-9A-HJ-NP-Za-km-z]"
_WALLET_KEY = re.compile(
    rf"""(?<![\w+/-])
         (?: 5[HJK]{_BASE58}{{49}} | [KLc]{_BASE58}{{51}}   # Bitcoin's import format
           | S[A-Z2-7]{{55}}                               # Stellar
           | (?P<solana>{_BASE58}{{86,88}})
         ) (?![\w+/=-])
    """,
    re.VERBOSE,
)
_TRANSACTION = re.compile(r"\b(?:tx|txn|txid|transaction|signature|sig|hash)\b", re.IGNORECASE)
# Solana's file: a JSON list of 64 bytes
_KEYPAIR_FILE = re.compile(r"\[\s*+(?:[0-9]{1,3}+\s*+,\s*+){63}[0-9]{1,3}+\s*+\]")


def find_recovery_phrases(view: Traced) -> Iterator[Finding]:
    listed = _word_list()
    words = view.ascii.translate(_LETTERS_ONLY).decode().split()
    if b"\1" * _SHORTEST_PHRASE not in bytes(map(listed.__contains__, words)):
        return
    for is_listed, group in groupby(_WORD.finditer(view.lowered), key=lambda word: word[0] in listed):
        run = list(group)
        if is_listed and len(run) >= _SHORTEST_PHRASE and _is_phrase([word[0] for word in run]):
            yield Finding("recovery_phrase", run[0].start(), run[-1].end())


def find_wallet_keys(view: Traced) -> Iterator[Finding]:
    for key in view.in_long_words(_WALLET_KEY, 51):
        # A Solana transaction's signature has the same shape as a Solana key.
        if not (in_link(key) or (key["solana"] and _TRANSACTION.search(before(key))) or key[0].islower()):
            yield Finding("wallet_key", *key.span())


def find_keypair_files(view: Traced) -> Iterator[Finding]:
    if view.text.count(",") >= 63:
        for array in _KEYPAIR_FILE.finditer(view.text):
            numbers = [int(number) for number in array[0][1:-1].split(",")]
            if 200 < max(numbers) < 256 and len(set(numbers)) > 40 and numbers != sorted(numbers):
                yield Finding("wallet_key", *array.span())


def _is_phrase(words: list[str]) -> bool:
    """Return True if the words hardly repeat, or have a valid checksum. Code repeats listed words: true, false."""
    if len(set(words)) >= _SHORTEST_PHRASE - 2:
        return True
    return words.count(words[-1]) == 1 and _english().check(" ".join(words[-_SHORTEST_PHRASE:]))


@cache
def _english() -> Mnemonic:
    return Mnemonic("english")


@cache
def _word_list() -> frozenset[str]:
    return frozenset(_english().wordlist)
