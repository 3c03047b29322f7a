"""The page's examples. They are made by the runtime that servers run, so they cannot differ."""

from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, Any

from ..model import Catalog, Code, Field
from . import tables

if TYPE_CHECKING:
    from templates.python.package import _error, _tables
else:
    from errorsmith.templates.python.package import _error, _tables

_SAMPLES = {"integer": 1, "number": 1.5, "boolean": True, "array": [], "object": {}}


class Examples:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.now = datetime.combine(catalog.wire.legacy_until or date(2030, 1, 15), time(12), UTC)
        """A fixed moment, within the window of old values if there is one."""
        lookup = _tables.Lookup({}, {}, {}, [], None)
        runtime = _tables.Catalog(_tables.Settings(**tables.settings(catalog)), lookup, {})
        self.base: type[_error.CatalogError] = type(
            "Example", (_error.CatalogError,), {"catalog": runtime}
        )

    def error(self, code: Code) -> _error.CatalogError:
        """The code's error, with its first reason and a sample of each required field."""
        error = self.base.__new__(self.base)
        error.code = code.code
        for key, value in tables.traits(self.catalog, code).items():
            setattr(error, tables.PYTHON_ATTRIBUTES.get(key, key), value)
        source, reason, fields = code.reasons[0] if code.reasons else code, None, code.fields
        if code.reasons:
            reason, fields = code.reasons[0].name, fields + code.reasons[0].fields
        error._case = _tables.Case(**tables.case(source.message, source.retry, False, fields))
        if reason:
            error._reasons = {reason: error._case}
        delay = 3600 if source.retry.kind == "supplied" else _error.NOT_GIVEN
        error._build(_data(fields) if fields else {}, reason, delay, None)
        return error

    def on_channel(self, code: Code, channel: str) -> dict[str, Any]:
        """What carries the code's details on a channel."""
        error = self.error(code)
        if channel == "jsonrpc":
            return error.to_jsonrpc(self.now)
        return error.to_problem(self.now) if channel == "http" else error.to_payload(self.now)


def _data(fields: tuple[Field, ...]) -> dict[str, Any]:
    return {field.name: _sample(field) for field in fields if not field.optional}


def _sample(field: Field) -> Any:
    if field.properties:
        return _data(field.properties)
    if field.items:
        return [_sample(field.items)]
    return field.enum[0] if field.enum else _SAMPLES.get(field.type, f"<{field.name}>")
