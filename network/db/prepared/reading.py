"""The `prepared` decorator, which compiles a queryset once and builds model instances from its rows."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from inspect import Parameter, signature
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import BooleanField, DateTimeField, Expression, Field, JSONField, Model, QuerySet
from django.db.models.base import ModelState
from pydantic_core import from_json

from network.db.prepared.running import Call, database, run

M = TypeVar("M", bound=Model)
Slot = Any  # a placeholder while the query is built; the ORM's type stubs would refuse an expression in many lookups


def prepared(build: Callable[..., QuerySet[M]]) -> "Query[M]":
    """Compile `build`'s query once for each set of keyword arguments. Positional ones are filled in at each call."""
    return Query(build)


class Query(Generic[M]):
    def __init__(self, build: Callable[..., QuerySet[M]]) -> None:
        self.build = build
        self._compiled = cache(self._compile)

    def __call__(self, *values: object, **constants: object) -> list[M]:
        sql, order, shape = self._compiled(database().vendor, **constants)
        shared: dict[object, Model] = {}
        return [shape.instance(row, shared) for row in run(sql, [values[place] for place in order])]

    def call(self, *values: object) -> Call:
        """Return the statement and its values, for `read_ahead`."""
        sql, order, _ = self._compiled(database().vendor)
        return sql, tuple(values[place] for place in order)

    def first(self, *values: object) -> M | None:
        return rows[0] if (rows := self(*values)) else None

    def _compile(self, vendor: str, **constants: object) -> tuple[str, list[int], "_Shape"]:
        count = sum(one.kind is not Parameter.KEYWORD_ONLY for one in signature(self.build).parameters.values())
        compiler: Any = self.build(*map(_Slot, range(count)), **constants).query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        if vendor == "sqlite":
            sql = _with_times_as_text(sql, compiler)
        # Constants are inlined, since the database cannot plan to use a partial index on a parameter.
        quote = database().schema_editor().quote_value
        sql %= tuple("%s" if isinstance(param, _Slot) else quote(param) for param in params)
        order = [param.place for param in params if isinstance(param, _Slot)]
        return sql, order, _Shape.of(compiler.klass_info, compiler)


class _Slot(Expression):
    def __init__(self, place: int) -> None:
        super().__init__(Field())
        self.place = place

    def as_sql(self, compiler: object, connection: object) -> tuple[str, tuple[Any]]:
        return "%s", (self,)


@dataclass(frozen=True, eq=False)
class _Shape:
    """The positions of one model's columns in a result row, with those of its `select_related` models."""

    model: Any
    columns: slice
    key: int
    names: list[str]
    converters: list[tuple[str, Callable[[Any], object]]]
    related: list[tuple[str, "_Shape"]]

    @classmethod
    def of(cls, info: dict[str, Any], compiler: Any) -> "_Shape":
        model, places = info["model"], info["select_fields"]
        columns = [compiler.select[place][0] for place in places]
        names = [column.target.attname for column in columns]
        converters = [
            (name, convert)
            for name, column in zip(names, columns, strict=True)
            for convert in _converters(column, compiler)
        ]
        related = {
            (part["field"].remote_field if part["reverse"] else part["field"]).cache_name: cls.of(part, compiler)
            for part in info.get("related_klass_infos", [])
        }
        key = places[names.index(model._meta.pk.attname)]
        return cls(model, slice(places[0], places[-1] + 1), key, names, converters, list(related.items()))

    def instance(self, row: tuple[Any, ...], shared: dict[object, Model]) -> Any:
        """Build a model instance from `row`, reusing related instances from `shared`. No `post_init` is sent."""
        fields = dict(zip(self.names, row[self.columns], strict=False))
        for name, convert in self.converters:
            if (value := fields[name]) is not None:
                fields[name] = convert(value)
        related: dict[str, Model | None] = {}
        for name, shape in self.related:
            if (key := row[shape.key]) is None:
                related[name] = None
            else:
                related[name] = shared.get((shape, key)) or shared.setdefault((shape, key), shape.instance(row, shared))
        state = fields["_state"] = ModelState()
        state.adding, state.db, state.fields_cache = False, DEFAULT_DB_ALIAS, related
        instance = object.__new__(self.model)
        instance.__dict__ = fields
        return instance


def _with_times_as_text(sql: str, compiler: Any) -> str:
    """Have SQLite give each time as text with its offset. Django's converter for the plain column is much slower."""
    columns = [name for column, (name, _), _ in compiler.select if isinstance(column.target, DateTimeField)]
    selected, rest = sql.split(" FROM ", 1)
    for name in columns:
        selected = selected.replace(name, f"{name} || '+00:00'")
    return f"{selected} FROM {rest}"


def _converters(column: Any, compiler: Any) -> list[Callable[[Any], object]]:
    """Return the functions that convert a driver's value to a field's: Django's own, but for three shortcuts."""
    if isinstance(column.target, JSONField):
        return [from_json]
    if compiler.connection.vendor == "sqlite" and isinstance(column.target, DateTimeField):
        return [datetime.fromisoformat]
    if isinstance(column.target, BooleanField):
        return []
    steps, _ = compiler.get_converters([column]).get(0, ([], None))
    return [partial(step, expression=column, connection=compiler.connection) for step in steps]
