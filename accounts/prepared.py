"""Queries whose SQL is built once. For those of every turn or write, building costs more than running."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Model, QuerySet, Value
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

Row = TypeVar("Row", bound=Model)
Result = TypeVar("Result")


def prepared(build: Callable[..., QuerySet[Any, Result]]) -> Callable[..., list[Result]]:
    """For a function from plain values to a query of models or tuples. It may branch only on a value's being None."""
    statements: dict[tuple[type, ...], Statement] = {}

    @wraps(build)
    def fetch(*values: Any) -> list[Result]:
        shape = tuple(map(type, values))
        if shape not in statements:
            blanks = [None if value is None else Blank(place, value) for place, value in enumerate(values)]
            statements[shape] = Statement(build(*blanks))
        return statements[shape].fetch(values)

    return fetch


class Blank(Expression):
    """Holds the place of one value among a statement's parameters."""

    def __init__(self, place: int, example: Any) -> None:
        super().__init__(Value(example).output_field)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Statement:
    """Does what a QuerySet does when it is read, with the same converters and related rows."""

    def __init__(self, rows: QuerySet[Any, Any]) -> None:
        self.compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        columns = [column for column, _, _ in self.compiler.select]
        self.converters = self.compiler.get_converters(columns)
        self.gives_tuples = bool(rows.query.values_select)
        if self.gives_tuples:
            return
        self.model, self.own = rows.model, self.compiler.klass_info["select_fields"]
        self.names = [columns[place].target.attname for place in self.own]
        self.related = get_related_populators(self.compiler.klass_info, self.compiler.select, DEFAULT_DB_ALIAS)

    def fetch(self, values: tuple[Any, ...]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        parameters = [
            each.output_field.get_db_prep_value(values[each.place], connection) if isinstance(each, Blank) else each
            for each in self.parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            rows = cursor.fetchall()
        return list(
            map(tuple if self.gives_tuples else self._build, self.compiler.apply_converters(rows, self.converters))
        )

    def _build(self, row: list[Any]) -> Model:
        made = self.model.from_db(DEFAULT_DB_ALIAS, self.names, [row[place] for place in self.own])
        for name, place in self.compiler.annotation_col_map.items():
            setattr(made, name, row[place])
        for related in self.related:
            related.populate(row, made)
        return made


def by_key(model: type[Row], key: Any) -> Row:
    """As `model.objects.get(pk=key)`."""
    for row in _lookup(model)(key):
        return row
    raise model.DoesNotExist  # type: ignore[attr-defined]


@cache
def _lookup(model: type[Model]) -> Callable[[Any], list[Any]]:
    return prepared(lambda key: model._default_manager.filter(pk=key))
