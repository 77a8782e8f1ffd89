"""For models with an automatic id, and no signals or `save` of their own."""

from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import JSONField, Model

from network.prepared.running import database, run


def save(row: Model, *names: str) -> None:
    """As `row.save(update_fields=names)` does; or with no names, as `row.save()`."""
    if names:
        sql, fields = _update(type(row), names)
        run(sql, [*_values(row, fields), row.pk])
    elif row.pk is None:
        sql, fields = _insert(type(row))
        ((row.pk,),) = run(sql, _values(row, fields))
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    else:
        row.save()


def _values(row: Model, fields: list[Any]) -> list[object]:
    held, db = vars(row), database()
    return [
        field.get_db_prep_save(held[field.attname], db) if type(field) is JSONField else held[field.attname]
        for field in fields
    ]


@cache
def _insert(model: Any) -> tuple[str, list[Any]]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    columns, slots = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({slots}) RETURNING "{meta.pk.column}"', fields  # noqa: S608


@cache
def _update(model: Any, names: tuple[str, ...]) -> tuple[str, list[Any]]:
    meta = model._meta
    fields = list(map(meta.get_field, names))
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{meta.db_table}" SET {changes} WHERE "{meta.pk.column}" = %s', fields  # noqa: S608
