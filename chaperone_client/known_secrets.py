"""Finds secrets by their values, which catches those that the scanner cannot tell from ordinary text.

Texts and secrets are compared by their letters and digits alone, so case, spacing and punctuation hide nothing.
"""

import base64
import codecs
import io
import re
from collections.abc import Iterable, Iterator

from nacl.signing import SigningKey

from network.protocol import files
from network.protocol.screening.digests import digest_of, has_key
from network.protocol.screening.disguises import undisguised_views
from network.protocol.screening.risk.folding import fold
from network.protocol.screening.secrets import SHORTEST_KNOWN
from network.protocol.screening.stages import stages

PIECE = 16  # this many characters in a row of a key or token are too many to send
LONG_ENOUGH = 12  # a shorter secret could be part of an ordinary word or number, so it must stand by itself
SHORTEST_ENCODED = 8

_HALF = PIECE // 2
_ASCII_MARKS = dict.fromkeys(code for code in range(128) if not chr(code).isalnum())
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SPACE_OR_MARKUP = r"[\s*`]{0,3}"
_GENERATED = re.compile(r"(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{20,}")
_WHOLE_KEY = re.compile(r"(?<![0-9a-fA-F])[0-9a-fA-F]{64}(?![0-9a-fA-F])|(?<![\w+/-])[\w+/-]{43}(?![\w+/-])", re.ASCII)
_BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"


class KnownSecrets:
    """A set of secrets. Passwords match whole, tokens and keys also in part, and 32-byte keys also by digest."""

    def __init__(
        self,
        *,
        passwords: Iterable[str] = (),
        tokens: Iterable[str] = (),
        keys: Iterable[SigningKey] = (),
        key_digests: Iterable[str] = (),
    ) -> None:
        self._digests = set(key_digests)
        self._bytes: set[bytes] = set()  # of those that are not ASCII, which a file's pieces leave out
        self._wholes: set[str] = set()
        self._pieces: set[str] = set()
        self._halves: set[str] = set()  # every run of half a piece's length
        self._patterns: list[tuple[str, re.Pattern[str]]] = []  # each with the letters that a match must have
        for password in passwords:
            self._add_password(password)
        for token in tokens:
            self._add_password(token)
            self._add_pieces(token)
        for key in keys:
            self._add_key(key)

    def are_in(self, text: str) -> bool:
        """Return True if the text has a secret: plain, reversed, in ROT13 or in a disguise that the scanner knows."""
        if self._digests and (has_key(text, self._digests) or has_key(text[::-1], self._digests)):
            return True
        views = {fold(view.text) for view in undisguised_views(stages(text).distinct())}
        return any(self._are_plainly_in(each) for view in views for each in (view, view[::-1], _rot13(view)))

    def are_in_file(self, content: bytes) -> bool:
        """Return True if a file has a secret. Undoing disguises is slow, so that is only for the screened text."""
        file = io.BytesIO(content)
        text, is_whole = files.text_in(file)
        if any(raw in content for raw in self._bytes) or (text and self.are_in(text)):
            return True
        return not is_whole and any(map(self._are_in_piece, files.pieces_of(file)))

    def _are_in_piece(self, piece: str) -> bool:
        piece = piece.replace("\0", "").replace("\ufffd", " ")  # UTF-16 has a NUL beside each letter
        keys = _WHOLE_KEY.findall(piece) if self._digests else []
        return any(digest_of(_key_from(key)) in self._digests for key in keys) or self._are_plainly_in(fold(piece))

    def _are_plainly_in(self, folded: str) -> bool:
        letters = _only_letters(folded)
        return (
            any(whole in letters for whole in self._wholes)
            or self._has_a_piece(letters)
            or any(needed in letters and pattern.search(folded) for needed, pattern in self._patterns)
        )

    def _has_a_piece(self, letters: str) -> bool:
        """Step by half a piece, since any piece covers one whole step. That matters in a file of 10 MB."""
        return any(
            not self._pieces.isdisjoint(_runs_of(letters[max(at - _HALF, 0) : at + PIECE], PIECE))
            for at in range(0, len(letters), _HALF)
            if letters[at : at + _HALF] in self._halves
        )

    def _add_password(self, password: str) -> None:
        letters = _letters(password)
        if not password.isascii():
            self._bytes.add(password.encode(errors="replace"))
        if len(letters) >= LONG_ENOUGH:
            self._wholes.add(letters)
        elif len(letters) >= SHORTEST_KNOWN:
            self._patterns.append((letters, _standing_alone(letters)))
        characters = "".join(fold(password).split())
        is_mixed = not (characters.isalpha() or characters.isdigit())
        if is_mixed and len(letters) < LONG_ENOUGH and len(characters) >= SHORTEST_KNOWN:
            gap = _SPACE_OR_MARKUP if len(letters) < SHORTEST_KNOWN else ""  # unless the pattern above allows for it
            self._patterns.append((letters, re.compile(gap.join(map(re.escape, characters)))))
        encoded = map(_letters, _encodings(password.encode(errors="replace")))
        self._wholes.update(spelling for spelling in encoded if len(spelling) >= SHORTEST_ENCODED)
        for run in _GENERATED.findall(password):
            self._add_pieces(run)

    def _add_key(self, key: SigningKey) -> None:
        seed = bytes(key)
        self._digests.add(digest_of(seed))
        self._bytes.add(seed)
        as_python_prints = (repr(seed), str(list(seed)), str(int.from_bytes(seed)))
        with_public_half = _base58(seed + bytes(key.verify_key))  # as wallets write an Ed25519 key
        for spelling in (*_encodings(seed), *as_python_prints, with_public_half):
            self._add_pieces(spelling)

    def _add_pieces(self, spelling: str) -> None:
        letters = _letters(spelling)
        self._pieces.update(_runs_of(letters, PIECE))
        self._halves.update(_runs_of(letters, _HALF))


def _letters(text: str) -> str:
    return _only_letters(fold(text))


def _only_letters(folded: str) -> str:
    return folded.translate(_ASCII_MARKS) if folded.isascii() else _NOT_ALPHANUMERIC.sub("", folded)


def _key_from(spelling: str) -> bytes:
    return bytes.fromhex(spelling) if len(spelling) == 64 else base64.urlsafe_b64decode(f"{spelling}=")


def _runs_of(letters: str, length: int) -> Iterator[str]:
    return (letters[start : start + length] for start in range(len(letters) - length + 1))


def _rot13(text: str) -> str:
    return codecs.encode(text, "rot13")


def _standing_alone(letters: str) -> re.Pattern[str]:
    """Return a pattern for the letters with any punctuation between them, but not inside a longer word or number."""
    before, after = ("[0-9]" if end.isdigit() else "[a-z]" for end in (letters[0], letters[-1]))
    spread = r"[\W_]{0,8}".join(letters)
    return re.compile(f"(?<!{before}){spread}(?!{after})")


def _encodings(raw: bytes) -> Iterator[str]:
    yield raw.hex()
    yield base64.b32encode(raw).decode()
    yield _base58(raw[:64])
    for shift in range(3):  # within longer base64, such as a PEM file's, a secret can start at any of three offsets
        shifted = bytes(shift) + raw
        yield base64.b64encode(shifted).decode()[(0, 2, 3)[shift] : len(shifted) * 4 // 3]


def _base58(raw: bytes) -> str:
    number, digits = int.from_bytes(raw), ""
    while number:
        number, digit = divmod(number, len(_BASE58))
        digits = _BASE58[digit] + digits
    return digits
