"""Loads `outputs:`. Its keys are the targets' own, so the loader is told what they are."""

import posixpath
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Protocol

from ..findings import START
from ..model import Output
from . import keys, values
from .sections import Entry, Reader
from .source import Map, mapping

_ON = ("true", "yes", "on")
_OFF = ("false", "no", "off", "null", "~", "")


class Target(Protocol):
    """What the loader needs to know of a target."""

    @property
    def key(self) -> str: ...
    @property
    def help(self) -> str: ...
    @property
    def default_path(self) -> str: ...
    @property
    def is_on_by_default(self) -> bool: ...
    @property
    def options(self) -> Mapping[str, keys.Key]: ...


def sections(targets: Iterable[Target]) -> list[keys.Section]:
    """That of `outputs:`, and then one for each target."""
    listed = {each.key: (keys.nested(each.key), each.help) for each in targets}
    return [keys.Section("outputs", listed, others=r"^x-|\.jinja$"), *map(_section, targets)]


def load_outputs(
    reader: Reader, catalog: Entry, targets: Iterable[Target]
) -> dict[str, Output | None]:
    """The targets, and then the project's own templates. One that is turned off is None."""
    node, own = catalog.get("outputs", ""), {}
    if isinstance(node, Map):
        own = {key: path for key, path in node.items() if key.endswith(".jinja")}
        node = mapping({key: value for key, value in node.items() if key not in own}, node.places)
    place = catalog.places.get("outputs", START)
    named = reader.entry(sections(targets)[0], node, place, "outputs")

    outputs: dict[str, Output | None] = {}
    for target in targets:
        key = target.key
        if key in named.places or target.is_on_by_default:
            place = named.places.get(key, START)
            options = reader.entry(_section(target), named.get(key, ""), place, key)
            path = _path(options.pop("path", "on"), target.default_path)
            outputs[key] = Output(path, place, MappingProxyType(dict(options))) if path else None
    for key, node in own.items():
        typed = reader.value(values.text, node, key, named.places[key]) or ""
        path = _path(typed, key.removesuffix(".jinja"))
        outputs[key] = Output(path, named.places[key], {}) if path else None
    return outputs


def _section(target: Target) -> keys.Section:
    path = keys.PATH, f"Relative to this file, or false. The default is {target.default_path}."
    return keys.Section(target.key, {"path": path, **target.options}, short="path")


def _path(typed: str, default: str) -> str | None:
    if typed.lower() in _OFF:
        return None
    path, name = typed.replace("\\", "/"), posixpath.basename(default)
    if path.endswith("/") and "." in name:  # A folder was given for a file.
        return path + name
    return default if typed.lower() in _ON else path
