"""The JSON Schema of payloads.

A `oneOf` per code is slow, reports an error for every other code, and overflows ajv's stack. So a
payload is routed to its code's definition by a binary tree of `if`s on the code's spelling.
"""

from bisect import bisect_left
from collections.abc import Iterator
from os.path import commonprefix
from typing import Any

from ..model import Catalog, Code, Field
from . import File, tables

Schema = dict[str, Any]

_CHUNK = 64
"""ajv makes one function of each definition, and cannot make a huge one."""
_RETRYABLE: dict[str, Schema] = {
    "never": {"retryable": {"const": False}},
    "optional": {"retryable": {"const": True}},
    "required": {},
}


def plan(catalog: Catalog, path: str) -> Iterator[File]:
    yield File("schema/errors.schema.json.jinja", path)


def view(catalog: Catalog) -> dict[str, Any]:
    routes: list[tuple[str, str]] = []
    routes.insert(0, ("route", _route(sorted(catalog.codes), 0, routes)))
    definitions = {f"code:{name}": _code(code) for name, code in catalog.codes.items()}
    return {"codes": list(catalog.codes), "routes": routes, "definitions": definitions}


def _route(codes: list[str], depth: int, routes: list[tuple[str, str]]) -> str:
    """The JSON that sends each of some sorted codes to its definition."""
    if len(codes) == 1:
        return f'{{"$ref": "#/$defs/code:{codes[0].replace("/", "~1")}"}}'
    # Split on the first letter that differs, so that a new code moves few others.
    shared = len(commonprefix((codes[0], codes[-1])))
    middle = len(codes) // 2
    prefix = codes[middle][: shared + 1]
    starts = bisect_left(codes, prefix), bisect_left(codes, prefix + "~")
    split = starts[1] if starts[1] - middle < middle - starts[0] or not starts[0] else starts[0]
    branches = []
    for part in codes[:split], codes[split:]:
        if 1 < len(part) <= _CHUNK < len(codes):
            routes.append((f"route:{part[0]}", _route(part, 0, routes)))
            branches.append(f'{{"$ref": "#/$defs/route:{part[0].replace("/", "~1")}"}}')
        else:
            branches.append(_route(part, depth + 1, routes))
    pattern = f"^{prefix[:shared].replace('.', '[.]')}[{codes[split][shared]}-z]"
    test = f'"if": {{"properties": {{"code": {{"type": "string", "pattern": "{pattern}"}}}}}}'
    line = "\n      " + " " * depth
    start = "{" if depth else f'{{"type": "object",{line}'
    return f'{start}{test},{line}"else": {branches[0]},{line}"then": {branches[1]}}}'


def _code(code: Code) -> Schema:
    schema: Schema = {"description": code.message.text, "type": "object"}
    if code.deprecated:
        schema["deprecated"] = True
    signatures = tables.signatures(code)
    if not code.reasons:
        return schema | _case(signatures[0], {"reason": False})
    cases: list[Schema] = [
        {"if": {"properties": {"reason": {"enum": each.reasons}}}, "then": _case(each, {})}
        for each in signatures
    ]
    while len(cases) > _CHUNK:
        cases = [{"allOf": cases[at : at + _CHUNK]} for at in range(0, len(cases), _CHUNK)]
    reasons = {"reason": {"enum": [reason.name for reason in code.reasons]}}
    has_reason = {"required": ["reason"]}
    return schema | {
        "properties": reasons,
        **has_reason,
        "if": has_reason,
        "then": {"allOf": cases},
    }


def _case(signature: tables.Signature, properties: Schema) -> Schema:
    properties |= _RETRYABLE[signature.delay]
    if not signature.fields:
        return {"properties": properties}
    properties["data"] = data = _object(signature.fields)
    return {"properties": properties} | ({"required": ["data"]} if "required" in data else {})


def _object(fields: tuple[Field, ...]) -> Schema:
    schema: Schema = {"type": "object", "properties": {f.name: _field(f) for f in fields}}
    if required := [field.name for field in fields if not field.optional]:
        schema["required"] = required
    return schema


def _field(field: Field) -> Schema:
    schema = _object(field.properties) if field.properties else {}
    if field.type != "any":
        schema["type"] = [field.type, "null"] if field.nullable else field.type
    if field.description:
        schema["description"] = field.description
    if field.enum:
        schema["enum"] = [*field.enum, None] if field.nullable else field.enum
    if field.items:
        schema["items"] = _field(field.items)
    return schema
