"""The public ids that models share."""

import secrets
from functools import partial

from django.db import models

ID_BYTES = 12


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(ID_BYTES)}"


def public_id_field(prefix: str) -> "models.CharField[str, str]":
    """Return a field for the id that outsiders see. It is random, so it gives away neither order nor volume."""
    return models.CharField(max_length=32, unique=True, editable=False, default=partial(new_id, prefix))


class PublicModel(models.Model):
    """A model that outsiders name by its `public_id`, which each subclass declares with its own prefix."""

    public_id: "models.CharField[str, str]"

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.public_id
