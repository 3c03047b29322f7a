"""The errors page, what agents read beside it, and the settings that its site needs."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote as url_quote

from ..model import Catalog, Code, Field, Reason
from . import File, markdown, mirror, resolved
from .advice import code_advice, retry_advice
from .escape import json
from .examples import Examples
from .markdown import cell, heading, plain

_CHANNELS = {
    "result": "JSON result",
    "text": "Text result",
    "jsonrpc": "JSON-RPC error",
    "http": "HTTP problem",
}
_repeated = cache(plain)


class Address(NamedTuple):
    """What docs_url says about the site."""

    site_url: str
    page: str
    """The page's file name, without `.md`."""
    relative: str
    """The page's address from the site's root."""


class Entry(NamedTuple):
    """A code or a reason on the page. Each value is Markdown, ready to be placed."""

    name: str
    heading: str
    message: str
    retry: str
    facts: str
    body: str
    fields: list[tuple[str, str, str]]
    reasons: "list[Entry]"
    example: str


def address(docs_url: str) -> Address:
    if docs_url.rstrip("/").count("/") == 2:
        return Address(docs_url.rstrip("/") + "/", "index", "")
    site, _, last = docs_url.rstrip("/").rpartition("/")
    page = last.removesuffix(".html")
    return Address(site + "/", page, last if page != last else f"{last}/")


def plan(catalog: Catalog, folder: str) -> Iterator[File]:
    page = address(catalog.docs_url).page
    yield File("docs/errors.md.jinja", f"{folder}/{page}.md")
    # A builder turns each .md file into HTML, and publishes any other as it is.
    yield File("docs/errors.md.jinja", f"{folder}/{page}.md.txt")
    yield File("docs/errors.json.jinja", f"{folder}/errors.json")
    yield File("docs/llms.txt.jinja", f"{folder}/llms.txt", yields=True)
    yield File("docs/mkdocs.yml.jinja", f"{folder}/.mkdocs.yml")
    if page != "index":
        yield File("docs/index.md.jinja", f"{folder}/index.md", yields=True)
    yield from mirror("docs/assets", f"{folder}/assets")


def view(catalog: Catalog) -> dict[str, Any]:
    site, examples = address(catalog.docs_url), Examples(catalog)
    groups: dict[str, list[Entry]] = {name: [] for name in (*catalog.categories, "")}
    samples: dict[str, Code] = {}
    for code in catalog.codes.values():
        groups[code.category.name if code.category else ""].append(_code(catalog, code, examples))
        if code.channel not in samples or (code.legacy and not samples[code.channel].legacy):
            samples[code.channel] = code
    markdown_url = f"{site.site_url}{site.page}.md.txt"
    return {
        "site": site,
        "markdown_url": markdown_url,
        "prompt": url_quote(f"Read {markdown_url} so that I can ask about these errors.", safe=""),
        "is_mcp": _is_mcp(catalog),
        "groups": [(catalog.categories.get(name), list) for name, list in groups.items() if list],
        "shapes": _shapes(catalog, samples, examples),
        "numbers": list(_numbers(catalog)),
        "old_values": [code for code in catalog.codes.values() if code.legacy],
        "document": resolved.document(catalog),
    }


def _is_mcp(catalog: Catalog) -> bool:
    return catalog.protocol.startswith("mcp")


def _channel(catalog: Catalog, code: Code) -> str:
    """A service that has no tools sends a tool's codes in the one form that it has."""
    return (
        code.channel
        if _is_mcp(catalog) or code.channel in ("jsonrpc", "http")
        else catalog.protocol
    )


def _code(catalog: Catalog, code: Code, examples: Examples) -> Entry:
    short, advice = code_advice(code)
    channel = _channel(catalog, code)
    details = [_CHANNELS[channel]]
    if code.jsonrpc is not None:
        details.append(f"Number `{code.jsonrpc}`")
    if code.http is not None:
        details.append(f"Status `{code.http}`")
    facts = _facts(advice, code.refund and all(reason.refund for reason in code.reasons))
    if code.deprecated:
        since, successor = code.deprecated[:2]
        facts += " **Deprecated**" + (f" since {since}" if since else "")
        if successor in catalog.codes or successor in catalog.retired:
            facts += f": use [`{successor}`](#{successor})"
        facts += "."
    facts += f" <small>{' · '.join(details)}</small>"
    return Entry(
        code.code,
        heading(f"`{code.code}`", 3, code.code),
        plain(code.message.text),
        short,
        facts,
        _body(code),
        list(_rows(code.fields, "")) if code.fields else [],
        [_reason(code, reason) for reason in code.reasons],
        json(examples.on_channel(code, channel)),
    )


def _reason(code: Code, reason: Reason) -> Entry:
    short, advice = retry_advice(reason.retry)
    message = plain(reason.message.text) if reason.message is not code.message else ""
    facts, rows = _facts(advice, reason.refund), list(_rows(reason.fields, ""))
    return Entry(
        reason.name,
        heading(f"Reason `{reason.name}`", 4, reason.anchor),
        message,
        short,
        facts,
        _body(reason),
        rows,
        [],
        "",
    )


def _facts(advice: str, refund: bool) -> str:
    return f"**{_repeated(advice)}**" + (" Credits are refunded." if refund else "")


def _body(case: Code | Reason) -> str:
    description = markdown.markdown(case.description)
    if not case.remedy:
        return description
    remedy = markdown.markdown(case.remedy)
    gap = "\n\n" if remedy.startswith("<div>") else " "
    return f"{description}\n\n*What to do:*{gap}{remedy}".lstrip()


def _rows(fields: tuple[Field, ...], prefix: str) -> Iterator[tuple[str, str, str]]:
    for field in fields:
        path, kind, inner = prefix + field.name, field.type, field
        inner_path = path
        while inner.items:
            inner = inner.items
            kind, inner_path = f"{kind} of {inner.type}", inner_path + "[]"
        if inner.enum:
            kind += ": " + ", ".join(markdown.code(json(value).strip('"')) for value in inner.enum)
        kind += " or null" * field.nullable + ", optional" * field.optional
        kind += ", secret" * (field.secret and not inner.properties)
        yield markdown.code(path), kind, cell(field.description)
        if inner.properties:
            yield from _rows(inner.properties, inner_path + ".")


def _shapes(catalog: Catalog, samples: dict[str, Code], examples: Examples) -> dict[str, str]:
    """A whole reply for each channel in use."""
    shapes = {}
    for code in samples.values():
        channel, error = _channel(catalog, code), examples.error(code)
        if channel == "text":
            shapes[channel] = json(error.to_tool_result(examples.now))
        elif channel == "http":
            status, headers, problem = error.to_http(examples.now)
            lines = [f"HTTP {status}", *(f"{name}: {value}" for name, value in headers.items())]
            shapes[channel] = "\n".join([*lines, "", json(problem)])
        else:
            shapes[channel] = json(examples.on_channel(code, channel))
    return shapes


def _numbers(catalog: Catalog) -> Iterator[tuple[str, str, str, str]]:
    """The rows of the JSON-RPC table: number, code, when, and what to do."""
    taken = {*catalog.codes, *catalog.retired}

    def anchored(number: int) -> str:
        if str(number) in taken:
            return f"`{number}`"
        taken.add(str(number))
        return f'<code id="{number}">{number}</code>'

    for code in catalog.codes.values():
        if code.jsonrpc is not None:
            remedy = cell(code.remedy) or _repeated(code_advice(code)[1])
            if code.reasons:
                links = (f"[`{reason.name}`](#{reason.anchor})" for reason in code.reasons)
                remedy += f" Reasons: {', '.join(links)}."
            yield anchored(code.jsonrpc), code.code, plain(code.message.text), remedy
    for old in catalog.retired.values():
        if old.jsonrpc is not None:
            yield anchored(old.jsonrpc), old.code, "Retired.", ""
