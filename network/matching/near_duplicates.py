"""Detects near-identical texts by comparing MinHash sketches: the lowest hashes of each text's phrases or words."""

import hashlib

from network.matching.words import terms

SKETCH_SIZE = 64
LOOKED_UP = 4
ALIKE = 0.7
OPENING_LENGTH = 300


def sketch(text: str) -> list[int]:
    words = terms(text)
    phrases = {" ".join(words[at : at + 3]).encode() for at in range(max(1, len(words) - 2))}
    return sorted(int.from_bytes(hashlib.blake2b(phrase, digest_size=6).digest()) for phrase in phrases)[:SKETCH_SIZE]


def words_of(text: str) -> set[str]:
    """Return a text's terms without its numbers."""
    return {word for word in terms(text) if not word.isdigit()}


def are_alike(first: list[int], second: list[int], share: float = ALIKE) -> bool:
    sample, both = sorted({*first, *second})[:SKETCH_SIZE], set(first) & set(second)
    return sum(value in both for value in sample) >= share * len(sample)


def open_alike(first: str, second: str) -> bool:
    """Return True if either post has every word of the other's opening. Ads for two roles may differ by one word."""
    return any(_opening(one) <= set(terms(other)) for one, other in ((first, second), (second, first)))


def _opening(text: str) -> set[str]:
    return {word for word in terms(text[:OPENING_LENGTH].rpartition(" ")[0]) if word.isalpha()}
