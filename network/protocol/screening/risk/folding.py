"""Folding text to plain lower-case words, and undoing leetspeak, typos and other disguises of those words."""

import codecs
import re
import string
import unicodedata
from collections.abc import Iterator, Set
from itertools import filterfalse

from ..look_alikes import LATIN_OF

LOOK_ALIKES = {
    **LATIN_OF,
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‘’ʼ", "'"),
}
APOSTROPHE = re.compile(r"'(?<=\w')(?=\w)")
PUNCTUATION_TO_SPACE = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))

# "1" stands for both "i" and "l", so words are compared by a skeleton in which those are one letter.
SKELETON = str.maketrans("013457@$!|l98", "oieastasiiigb")
LEET_HINT = re.compile(r"[0-9@$!|](?:(?<=[a-z].)(?<![!|])|[a-z])")
LEET_WORD = re.compile(r"[a-z0-9@$]++(?:[!|][a-z0-9@$]++)*+")
SPACED_LETTERS = re.compile(r"\b[a-z](?:[^\w\n]{1,3}+[a-z]\b){3,}+")
DOTTED_WORDS = re.compile(r"\b(?:[a-z]++\. ){2,}+")  # One. Word. At. A. Time.
LONGEST_WORD = 21
KEYWORDS = ("ignore", "disregard", "instructions", "previous", "password", "prompt")
# Stack traces are full of long names, so only one with a keyword in it is taken apart.
RUN_TOGETHER = re.compile(rf"\b(?=[a-z]*?(?:{'|'.join(KEYWORDS)}))[a-z]{{{LONGEST_WORD + 1},}}+\b")


def fold(text: str) -> str:
    """Return the text in lower case, without accents or apostrophes, and with look-alike letters made Latin."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold()
        text = text.translate({ord(character): _plain_letter(character) for character in set(text)})
    text = text.lower().replace("_", " ")
    return APOSTROPHE.sub("", text).replace("'", '"') if "'" in text else text


def words_of(folded: str) -> set[str]:
    if not folded.isascii():
        return set(re.findall(r"\w+", folded))
    return set(folded.encode().translate(PUNCTUATION_TO_SPACE).decode().split())


def _plain_letter(character: str) -> str:
    return "" if unicodedata.category(character) in {"Mn", "Cf"} else LOOK_ALIKES.get(character, character)


def _typos(word: str) -> Iterator[str]:
    """Yield `word` with one letter left out or doubled, or with two swapped. A model reads through all of these."""
    for i in range(1, len(word) - 1):
        yield word[:i] + word[i + 1 :]
        yield word[: i + 1] + word[i:]
        yield word[:i] + word[i + 1] + word[i] + word[i + 2 :]


class Unmasker:
    """A rewriter of disguised words into the words of a vocabulary that they stand for."""

    def __init__(self, vocabulary: Set[str]) -> None:
        self.vocabulary = vocabulary
        self.beginnings = {word[:end] for word in vocabulary for end in range(2, len(word) + 1)}
        self.by_skeleton = {word.translate(SKELETON): word for word in sorted(vocabulary)}
        self.by_typo = {typo: word for word in KEYWORDS for typo in _typos(word) if typo not in vocabulary}
        self.reversed = {word[::-1] for word in KEYWORDS}
        self.rotated = {codecs.encode(word, "rot13") for word in KEYWORDS}

    def rewrites(self, folded: str, words: Set[str]) -> Iterator[str]:
        """Yield what else `folded` may say: reversed, in ROT13 or respelled. Honest text seldom yields anything."""
        if not self.reversed.isdisjoint(words):
            yield folded[::-1]
        if not self.rotated.isdisjoint(words):
            yield codecs.encode(folded, "rot13")
        text = folded
        if self._has_leetspeak(text) or not self.by_typo.keys().isdisjoint(words):
            text = LEET_WORD.sub(self._respell, text)
        if sum(letter in words for letter in "eionrst") > 1:
            text = SPACED_LETTERS.sub(self._regroup, text)
        if max(map(len, filter(str.isalpha, words)), default=0) > LONGEST_WORD:
            text = RUN_TOGETHER.sub(self._regroup, text)
        if text.count(". ") > 1 and not words.isdisjoint(KEYWORDS):
            text = DOTTED_WORDS.sub(lambda run: run[0].replace(".", ""), text)
        if text != folded:
            yield text

    def _has_leetspeak(self, text: str) -> bool:
        """Return True if a mix of letters and digits spells a known word, which hashes and versions do not."""
        if not LEET_HINT.search(text):
            return False
        mixed = " ".join(filterfalse(str.isalpha, text.split()))
        return any(self._respell(word) != word[0] for word in LEET_WORD.finditer(mixed))

    def _respell(self, match: re.Match[str]) -> str:
        word = match[0]
        if word.isalpha() or word.isdigit():
            return self.by_typo.get(word, word)
        return self.by_skeleton.get(word.translate(SKELETON), word)

    def _regroup(self, match: re.Match[str]) -> str:
        """Split the letters of `match` so that as many as possible are in known words, and those words are long."""
        letters = re.sub(r"\W+", "", match[0])
        # For each tail of the letters: the score of its best split, and where that split's first piece ends.
        best = {len(letters): (0, 0)}
        for start in reversed(range(len(letters))):
            best[start] = best[start + 1][0], start + 1
            end = start + 2
            while end <= len(letters) and (piece := letters[start:end]) in self.beginnings:
                if piece in self.vocabulary:
                    best[start] = max(best[start], (best[end][0] + len(piece) ** 2, end))
                end += 1
        pieces, start = [], 0
        while start < len(letters):
            end = best[start][1]
            pieces.append(letters[start:end])
            start = end
        return " ".join(pieces)
