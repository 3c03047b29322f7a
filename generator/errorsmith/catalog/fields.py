"""Loads `data` fields, and checks the placeholders that name them."""

from collections.abc import Callable

from ..findings import Place, Speller, shown
from ..model import Field, Message
from . import keys, values
from .sections import Entry, Reader
from .source import Map, Node

MAX_FIELDS = 256

_read_type = values.choice(*keys.TYPES)
_SHORT_TYPES = {name + mark: (name, bool(mark)) for name in keys.TYPES for mark in ("", "?")}
_ENUM_READERS: dict[str, Callable[[Node], str | float | bool | None]] = {
    "string": values.text,
    "integer": keys.WHOLE.read,
    "number": values.number,
    "boolean": values.boolean,
}


def load_fields(reader: Reader, node: Map | None) -> tuple[Field, ...]:
    if not node:
        return ()
    places = node.places
    if len(node) > MAX_FIELDS:
        message = f"there are more than {MAX_FIELDS} fields here"
        reader.report("too-large", message, places[list(node)[MAX_FIELDS]])
        return ()
    return tuple([_field(reader, name, value, places[name]) for name, value in node.items()])


def _field(reader: Reader, name: str, node: Node, place: Place) -> Field:
    if isinstance(node, str) and node in _SHORT_TYPES:
        return Field(name, place, *_SHORT_TYPES[node])
    entry = reader.entry(keys.FIELD, node, place, f"field {shown(name)}")
    typed = entry.get("type", "any")
    kind = reader.value(
        _read_type, typed.removesuffix("?"), "type", entry.places.get("type", place)
    )
    for key, kinds in ("items", ["array"]), ("properties", ["object"]), ("enum", _ENUM_READERS):
        if key in entry and kind not in kinds:
            del entry[key]
            if kind:
                message = f"{key} does not apply to the type {kind}"
                reader.report("bad-value", message, entry.places[key], f"use {' or '.join(kinds)}")
    items = (
        _field(reader, name, entry["items"], entry.places["items"]) if "items" in entry else None
    )
    properties = load_fields(reader, entry.get("properties"))
    return Field(
        name,
        place,
        type=kind or "any",
        optional=entry.get("optional", False) or typed.endswith("?"),
        nullable=entry.get("nullable", False),
        secret=entry.get("secret") or any(part and part.secret for part in (items, *properties)),
        description=entry.get("description", ""),
        enum=_enum(reader, entry, kind) if kind and "enum" in entry else (),
        items=items,
        properties=properties,
        extras=entry.extras,
    )


def _enum(reader: Reader, entry: Entry, kind: str) -> tuple[str | float | bool, ...]:
    place = entry.places["enum"]
    listed = [
        each for each in entry["enum"] if not (entry.get("nullable") and values.is_null(each))
    ]
    if not entry["enum"]:
        reader.report("bad-value", "enum lists no values", place)
    read = (
        reader.value(_ENUM_READERS[kind], text, "enum", place) for text in listed or entry["enum"]
    )
    return tuple(dict.fromkeys(value for value in read if value is not None))


def check_placeholders(
    reader: Reader, message: Message, fields: tuple[Field, ...], place: Place, also: str = ""
) -> None:
    """Every placeholder must name a field that is always there and is safe to show, or `also`."""
    by_name = {field.name: field for field in fields}
    for name in dict.fromkeys(message.parts[1::2]):
        field = by_name.get(name)
        if field is None:
            if name == also:
                continue
            otherwise = "declare it under data, or write {{ and }} for literal braces"
            problem, hint = "is not a field", Speller(by_name).hint(name, otherwise)
        elif field.secret:
            problem, hint = "is a secret", "messages are logged; leave the value in data"
        elif field.optional:
            problem, hint = "is optional", "make the field required, or reword the text"
        else:
            continue
        reader.report("bad-placeholder", f"the placeholder {shown(name)} {problem}", place, hint)
