"""Turns a validator's findings into violations: the whole path and the rule, never the value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from .._core.error import CatalogError
from .._core.json_form import to_json
from .._core.messages import Violation, sentence
from .._core.untrusted import decode

MOST = 10
_LONGEST = 300
"""Of a path or a rule. Both can hold what the caller chose."""


def say_violations(error: CatalogError, found: Iterable[Violation]) -> None:
    """Put the first few on the error, and in its message, which is all that a model may see."""
    distinct: dict[str, Violation] = {}
    for each in found:
        distinct[sentence(each)] = each
        if len(distinct) == MOST:
            break
    error.with_violations(distinct.values())
    error.message = " ".join([error.message, *distinct])
    error.args = (error.message,)


def from_pydantic(details: Iterable[Mapping[str, Any]], given: object) -> Iterator[Violation]:
    """`details` are a ValidationError's, and `given` is what was validated."""
    found = (_from_detail(detail, given) for detail in details)
    # It names one path twice only for the members of a union, of which any would do.
    for field, alike in groupby(found, itemgetter("field")):
        first, *others = dict.fromkeys(each["message"] for each in alike)
        rules = "; or ".join([first, *(rule[:1].lower() + rule[1:] for rule in others)])
        yield {"field": field, "message": rules[:_LONGEST]}


def _from_detail(detail: Mapping[str, Any], given: object) -> Violation:
    path = _path_in(given, detail["loc"], is_missing="missing" in detail["type"])
    # A rule with no context is fixed text.
    return violation(path, detail["msg"], detail.get("input") if "ctx" in detail else None)


def violation(path: Iterable[object], rule: str, value: object) -> Violation:
    field = ""
    for step in path:
        if isinstance(step, str) and re.fullmatch(r"(?a)[\w$-]+", step):
            field += f".{step}" if field else step
        else:
            field += f"[{to_json(step)}]"
    for text in _texts_in(value):
        if text in rule:
            rule = _without(text, rule)
    return {"field": field[:_LONGEST], "message": rule[:_LONGEST]}


def _path_in(given: Any, location: Sequence[Any], *, is_missing: bool) -> Iterator[object]:
    """pydantic also names the members of a union on the way, and the caller sent no such keys."""
    for position, step in enumerate(location, 1):
        given = decode(given) if isinstance(given, str) else given  # Some clients send JSON text.
        is_index = isinstance(given, list) and isinstance(step, int) and step < len(given)
        if is_index or (isinstance(given, Mapping) and step in given):
            given = given[step]
            yield step
        elif (position == 1 and given is None) or (is_missing and position == len(location)):
            given = None
            yield step


def _texts_in(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, (Mapping, list, tuple)):
            waiting += value.values() if isinstance(value, Mapping) else value
        elif type(value) in (str, int, float) and value != "":
            yield str(value)
            yield repr(value).strip("'\"")


def _without(text: str, rule: str) -> str:
    """A short value is an echo only in quotes, and a number after "than" is the rule's bound."""
    if len(text) > _LONGEST:
        return rule.replace(text, "…")
    quoted, alone = r"(?<=['\"`]){0}(?=['\"`])", r"(?<![\w<>])(?<!than ){0}(?!\w)"
    return re.sub((quoted if len(text) < 4 else alone).format(re.escape(text)), "…", rule)
