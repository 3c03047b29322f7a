"""Turns an OpenRPC error's `data`, a JSON Schema or a sample, into fields."""

from typing import Any

from ...catalog.fields import MAX_FIELDS
from ...catalog.keys import TYPES
from ...findings import shown
from ...targets.python import keyword_name
from .document import Document, as_object

_MAX_DEPTH = 4
_SCHEMA_KEYS = ("$ref", "properties", "allOf", "anyOf", "oneOf")
_HELD = ("type", "title", "description", "properties", "required", "items", "enum", "allOf")
_SAMPLE_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array"}


def _is_schema(data: dict[str, Any]) -> bool:
    types = data["type"] if isinstance(data.get("type"), list) else [data.get("type")]
    is_enum = isinstance(data.get("enum"), list) and data.keys() <= {*_HELD}
    return is_enum or any(each in TYPES for each in types) or bool(data.keys() & _SCHEMA_KEYS)


class Fields:
    def __init__(self, document: Document, code: str) -> None:
        self.document, self.code = document, code
        self.budget = MAX_FIELDS
        """References can multiply without end, so one code follows only this many schemas."""

    def of(self, data: Any, *, all_optional: bool) -> dict[str, Any]:
        given = as_object(data)
        if given and not _is_schema(given):
            self.note("data is a sample, so the types of its fields are guessed")
            types = {key: {"type": _SAMPLE_TYPES.get(type(value))} for key, value in given.items()}
            data = {"properties": types}
        schema = self.flattened(data, 0)
        if not schema.get("properties"):
            self.note("left out data, which is not an object with named fields")
        if all_optional and schema.pop("required", None):
            self.note("its fields are optional, because it stands in for crashes")
        fields, keywords = {}, {"error_info", "retry_after_seconds"}
        for name, field in self.properties(schema, 0).items():
            if keyword_name(name) in keywords:
                self.note(f"left out the field {shown(name)}, whose name is taken")
            else:
                keywords.add(keyword_name(name))
                fields[name] = field
        return fields

    def note(self, text: str) -> None:
        self.document.note(f"{self.code}: {text}")

    def flattened(self, value: Any, depth: int) -> dict[str, Any]:
        """A schema with its reference followed, and each part of its allOf merged in."""
        self.budget -= 1
        own = {key: item for key, item in as_object(value).items() if key != "$ref"}
        schema = as_object(self.document.resolve(value)) | own
        # Published documents have been seen to give one name in place of a list.
        required = schema.get("required")
        schema["required"] = list(required) if isinstance(required, list) else [required]
        parts = schema.get("allOf")
        for part in parts if isinstance(parts, list) and depth < _MAX_DEPTH else ():
            if self.budget > 0:
                inner = self.flattened(part, depth + 1)
                properties = as_object(schema.get("properties")) | as_object(
                    inner.get("properties")
                )
                required = schema["required"] + inner["required"]
                schema = inner | schema | {"properties": properties, "required": required}
        schema["required"] = [name for name in schema["required"] if isinstance(name, str)]
        return schema

    def properties(self, schema: dict[str, Any], depth: int) -> dict[str, Any]:
        fields, required = {}, set(schema.get("required", ()))
        for name, value in as_object(schema.get("properties")).items():
            if self.budget <= 0:
                self.note(f"left out the fields after the first {MAX_FIELDS}")
                break
            fields[name] = self.field(name, value, name not in required, depth)
        return fields

    def field(self, name: str, value: Any, optional: bool, depth: int) -> Any:
        schema = self.flattened(value, depth)
        declared = schema.get("type") or ("object" if schema.get("properties") else "any")
        listed = declared if isinstance(declared, list) else [declared]
        kinds = [kind for kind in listed if kind != "null"]
        kind = kinds[0] if len(kinds) == 1 and kinds[0] in TYPES else "any"
        lost = [key for key in schema if key not in _HELD]
        if kinds != [kind]:
            lost.append("type")
        field: dict[str, Any] = {"type": kind}
        if isinstance(description := schema.get("description") or schema.get("title"), str):
            field["description"] = description
        if "null" in listed:
            field["nullable"] = True
        if enum := schema.get("enum"):
            values = [each for each in enum if each is not None] if isinstance(enum, list) else []
            exact = all(not isinstance(each, int) or abs(each) < 2**53 for each in values)
            plain = kind in ("string", "integer") and exact
            if plain and {_SAMPLE_TYPES.get(type(each)) for each in values} == {kind}:
                field["enum"] = values
            else:
                lost.append("enum")
        if depth >= _MAX_DEPTH:
            lost += [key for key in ("items", "properties", "allOf") if key in schema]
        elif kind == "array" and "items" in schema:
            field["items"] = self.field(name, schema["items"], False, depth + 1)
        elif kind == "object" and schema.get("properties"):
            field["properties"] = self.properties(schema, depth + 1)
        if lost:
            self.note(f"the field {shown(name)} is {kind}, without its {shown(', '.join(lost))}")
        if len(field) == 1:
            return f"{kind}?" if optional else kind
        return {**field, "optional": True} if optional else field
