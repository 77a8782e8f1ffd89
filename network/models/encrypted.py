"""Model fields that are encrypted in the database. They support exact lookups only."""

import json
from typing import Any, Self

from django.db import models

from network import encryption


class Unreadable(str):
    """The value of a field that cannot be decrypted: an empty string that remembers the stored value.

    The row therefore still loads, and saving it loses nothing that the right key could bring back.
    """

    stored: str

    @classmethod
    def of(cls, stored: str) -> Self:
        value = cls()
        value.stored = stored
        return value


class EncryptedTextField(models.TextField):
    def from_db_value(self, value: str | None, *_: object) -> Any:
        try:
            return value and encryption.decrypt(value)
        except encryption.Undecryptable:
            return Unreadable.of(value or "")

    def get_prep_value(self, value: Any) -> Any:
        return value.stored if isinstance(value, Unreadable) else value and encryption.encrypt(value)


class EncryptedDictField(EncryptedTextField):
    """An encrypted JSON object, for data that can be rebuilt. A value that cannot be decrypted reads as empty."""

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return json.loads(super().from_db_value(value) or "{}")

    def get_prep_value(self, value: Any) -> Any:
        return super().get_prep_value(json.dumps(value))

    def to_python(self, value: Any) -> Any:
        return value
