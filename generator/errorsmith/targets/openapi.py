"""An OpenAPI 3.1 document of components: a schema and a response for each code.

Its tools ignore `if` and reject `false`, so each code's schema is whole, and has a `const`.
"""

from collections.abc import Iterator
from typing import Any

from ..model import Catalog, Code, Field, Output
from . import shapes
from .advice import code_advice
from .layout import json_layout
from .shapes import Schema
from .target import File, Target

_TEMPLATE = "schema/openapi.json.jinja"


def _files(catalog: Catalog, output: Output) -> Iterator[File]:
    yield File(_TEMPLATE, output.path)
    if python := catalog.outputs.get("python"):  # Its `responses` reads this.
        yield File(_TEMPLATE, f"{python.path}/{catalog.package}/openapi.json")


def _view(catalog: Catalog, output: Output) -> dict[str, Any]:
    layout = json_layout(catalog)
    # Functions, so that a large document's parts are never all in memory.
    return {
        "schema": lambda code: layout(shapes.http_body(catalog, _info(code), code), 6),
        "response": lambda code: layout(_response(catalog, code), 6),
    }


def _info(code: Code) -> Schema:
    properties = shapes.INFO["properties"] | {"code": {"type": "string", "const": code.code}}
    required = list(shapes.INFO["required"])
    del properties["reason"], properties["data"]
    if code.reasons:
        properties["reason"] = {"type": "string", "enum": [each.name for each in code.reasons]}
        required.append("reason")
    if fields := (*code.fields, *_added_by_reasons(code)):
        properties["data"] = data = shapes.of_fields(fields)
        required += ["data"] if "required" in data else []
    return shapes.INFO | {"required": required, "properties": properties}


def _added_by_reasons(code: Code) -> Iterator[Field]:
    by_name: dict[str, list[Field]] = {}
    for field in (field for reason in code.reasons for field in reason.fields):
        by_name.setdefault(field.name, []).append(field._replace(optional=True))
    for first, *others in by_name.values():
        is_alike = all(shapes.of_fields((each,)) == shapes.of_fields((first,)) for each in others)
        yield first if is_alike else Field(first.name, first.place, "any", optional=True)


def _response(catalog: Catalog, code: Code) -> Schema:
    headers = {name: {"schema": {"type": "string"}} for name in ("X-Request-ID", *code.headers)}
    if any(case.retry.kind != "never" for case in code.reasons or (code,)):
        headers["Retry-After"] = {"schema": {"type": "integer"}}
    media = "application/json" if catalog.wire.envelope else "application/problem+json"
    return {
        "description": f"[`{code.code}`]({code.link}). {code_advice(code)[1]}",
        "headers": headers,
        "content": {media: {"schema": {"$ref": f"#/components/schemas/{code.class_name}"}}},
    }


TARGET = Target(
    key="openapi",
    help="An OpenAPI document with a schema and a response for each code. Off unless named.",
    default_path="generated/openapi.json",
    files=_files,
    view=_view,
    is_on_by_default=False,
)
