"""The models' tables, and their rows as lines of JSON that mean the same to either database."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, NewType, Self
from uuid import UUID

from django.apps.registry import Apps
from django.db import models
from pydantic import ConfigDict, NaiveDatetime, Strict, TypeAdapter

from chaperone.backups.errors import BackupError

Row = Sequence[Any]
JsonText = NewType("JsonText", str)  # never parsed, so JSON's null stays apart from SQL's, and no number is rounded
UtcDatetime = NaiveDatetime
Float = Annotated[float, Strict(False)]  # JSON has no infinity, so that is a string

_FIELDS: dict[object, str] = {
    int: "Auto BigAuto SmallAuto Integer BigInteger SmallInteger PositiveInteger PositiveBigInteger "
    "PositiveSmallInteger",
    str: "Char Text Slug File FilePath GenericIPAddress",
    bool: "Boolean",
    bytes: "Binary",
    Float: "Float",
    Decimal: "Decimal",
    JsonText: "JSON",
    UtcDatetime: "DateTime",
    date: "Date",
    time: "Time",
    timedelta: "Duration",
    UUID: "UUID",
}
_KINDS = {f"{name}Field": kind for kind, names in _FIELDS.items() for name in names.split()}
_SPELLING = ConfigDict(strict=True, ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="strings")


@dataclass(frozen=True)
class Column:
    name: str
    kind: Any
    is_nullable: bool

    @classmethod
    def of(cls, field: "models.Field[Any, Any]") -> Self:
        stored = field
        while isinstance(stored, models.ForeignKey):
            stored = stored.target_field
        if (kind := _KINDS.get(stored.get_internal_type())) is None:
            raise BackupError(f"Backups cannot hold {field}, which is a {stored.get_internal_type()}.")
        return cls(str(field.column), kind, field.null)


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[Column]
    key: list[str]
    counter: str | None  # the column that the database numbers

    @classmethod
    def of(cls, model: type[models.Model]) -> Self:
        meta = model._meta
        columns = [Column.of(field) for field in meta.local_concrete_fields if not field.generated]
        return cls(
            meta.db_table,
            sorted(columns, key=lambda column: column.name),  # squashing migrations may reorder the fields
            [str(field.column) for field in meta.pk_fields],
            meta.pk.column if isinstance(meta.pk, models.AutoField) else None,
        )

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def codec(self) -> TypeAdapter[Row]:
        """Return the converter between a row and JSON. It checks types, since SQLite stores anything in any column."""
        kinds = tuple(column.kind | None if column.is_nullable else column.kind for column in self.columns)
        return TypeAdapter(tuple[kinds], config=_SPELLING)  # type: ignore[valid-type]


def tables_of(apps: Apps) -> dict[str, Table]:
    every_model = apps.get_models(include_auto_created=True)
    stored = (model for model in every_model if model._meta.managed and not model._meta.proxy)
    return dict(sorted((model._meta.db_table, Table.of(model)) for model in stored))
