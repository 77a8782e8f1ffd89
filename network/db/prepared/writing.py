"""Making and saving rows without the ORM's overhead. A model or field that needs more of the ORM is refused."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, models
from django.db.models import JSONField, Model
from django.db.models.base import ModelState
from pydantic_core import to_json

from network.db.prepared.running import insert, queue

M = TypeVar("M", bound=Model)

_PLAIN_FIELDS = {
    *(models.BooleanField, models.CharField, models.TextField, models.DateTimeField, models.FloatField, JSONField),
    *(models.PositiveIntegerField, models.PositiveBigIntegerField, models.ForeignKey, models.OneToOneField),
}


def new(model: type[M], **given: object) -> M:
    """Return what `model(**given)` would, faster. Give a relation by its column, as in `agent_id`."""
    constants, makers = _defaults(model)
    if unknown := given.keys() - constants.keys():
        raise TypeError(f"{model.__name__} has no column named {', '.join(sorted(unknown))}.")
    row = model.__new__(model)
    vars(row).update(constants, **{name: make() for name, make in makers}, _state=ModelState())
    vars(row).update(given)
    return row


def save(row: Model, *names: str) -> None:
    """Do what `row.save(update_fields=names)` does, faster; or with no names, what `row.save()` does."""
    if names:
        sql, fields = _update(type(row), names)
        queue(sql, [*_values(row, fields), row.pk])
    elif row.pk is None:
        sql, fields = _insert(type(row))
        row.pk = insert(sql, _values(row, fields))
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    else:
        row.save()


def _values(row: Model, fields: list[Any]) -> list[object]:
    held = vars(row)
    return [_as_json(held[field.attname]) if type(field) is JSONField else held[field.attname] for field in fields]


def _as_json(value: object) -> str | None:
    return None if value is None else to_json(value).decode()


@cache
def _defaults(model: Any) -> tuple[dict[str, object], list[tuple[str, Callable[[], object]]]]:
    fields = model._meta.concrete_fields
    makers = [(field.attname, field.default) for field in fields if field.has_default() and callable(field.default)]
    return {field.attname: field.get_default() for field in fields}, makers


@cache
def _insert(model: Any) -> tuple[str, list[Any]]:
    meta = model._meta
    fields = _plain(model, [field for field in meta.concrete_fields if not field.primary_key])
    columns, slots = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({slots})', fields  # noqa: S608


@cache
def _update(model: Any, names: tuple[str, ...]) -> tuple[str, list[Any]]:
    meta = model._meta
    fields = _plain(model, list(map(meta.get_field, names)))
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{meta.db_table}" SET {changes} WHERE "{meta.pk.column}" = %s', fields  # noqa: S608


def _plain(model: Any, fields: list[Any]) -> list[Any]:
    """Return the fields, or raise TypeError if saving them needs a conversion or a hook that this module leaves out."""
    if model.save is not Model.save or not isinstance(model._meta.pk, models.AutoField):
        raise TypeError(f"{model.__name__} needs the ORM to save it.")
    for field in fields:
        sets_itself = getattr(field, "auto_now", False) or getattr(field, "auto_now_add", False)
        if type(field) not in _PLAIN_FIELDS or field.has_db_default() or sets_itself:
            raise TypeError(f"{model.__name__}.{field.name} needs the ORM to save it.")
    return fields
