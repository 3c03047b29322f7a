"""Puts a user's text on the page so that it cannot run, or reach beyond its own entry."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# An underscore inside a word, and a brace after a space that is not at the end, mean nothing.
_SPECIAL = re.compile(
    r"[&<>|\\`*\[\]~^$#\x00-\x1f\x7f\x85\u2028\u2029]"
    r"|_(?:(?<![^\W_]_)|(?![^\W_]))|\{(?=:)|\}(?=\s*\Z)|\s\Z|\A[\W\d]"
)
_is_simple = re.compile(r"[A-Za-z][A-Za-z0-9 ,.;:'\"()/?!%={}-]*[A-Za-z0-9.?!]").fullmatch

_EMPHASIS = re.compile(r"_(?<![A-Za-z0-9]_).*_(?![A-Za-z0-9])|___")

_LINK = r"\[[\w ,.'-]+\]\(https?://[\w./#?=%-]+\)"
_WORDS = r"[^\x00-\x1f\x7f<>`\[\]{}\\|]"
_LINE = rf"(?=[^\W\d_]|[`\[(\"'&]|\*\*?\w)(?:{_WORDS}|`{_WORDS}+`(?!`)|(?<!!){_LINK}(?!:))+"
_PROSE = rf"{_LINE}(?:\n\n?{_LINE})*"
"""Paragraphs with emphasis, code and web links, which every Markdown dialect reads alike."""


def plain(text: str) -> str:
    """Markdown that shows as exactly this text, on one line, also in a table's cell."""
    return text if _is_simple(text) else _SPECIAL.sub(_reference, text)


def _reference(match: re.Match[str]) -> str:
    letter = match[0]
    return {"<": "&lt;", ">": "&gt;", "&": "&amp;"}.get(letter) or f"&#{ord(letter)};"


def code(text: str) -> str:
    """A name, in the style of code."""
    if text.isidentifier() or re.fullmatch(r"[\w.:/\[\]-]+", text):
        return f"`{text}`"
    return f"<code>{plain(text)}</code>"


def heading(label: str, level: int, anchor: str) -> str:
    """A heading with exactly this id. `label` is Markdown."""
    label = label.replace("{", "&#123;").replace("}", "&#125;")  # They would join the { } below.
    if not _EMPHASIS.search(anchor):
        return f"{'#' * level} {label} {{ #{anchor} }}"
    # Inside { }, an id such as _x_ would be read as emphasis.
    return f'<h{level} id="{anchor}">{_renderer().renderInline(label)}</h{level}>'


def markdown(text: str) -> str:
    """A description as a block of its own.

    Simple prose stays as it is. Anything else is rendered here, with raw HTML off, into one line of
    HTML, so that the site's Markdown engine has nothing left to interpret.
    """
    if (prose := _as_prose(text)) is not None:
        return prose
    return f"<div>{_one_line(_renderer().render(text))}</div>"


def cell(text: str) -> str:
    """A description inside a table's cell, where the engine reads Markdown even inside HTML."""
    if (prose := _as_prose(text)) is not None:
        return prose.replace("\n", " ")
    pieces = re.split(r"(<[^>]*>|&#?\w+;)", _renderer().renderInline(" ".join(text.split())))
    return "".join(
        re.sub(r"[|`*\\\[\]_]", _reference, piece) if index % 2 else plain(piece)
        for index, piece in enumerate(pieces)
    )


def _as_prose(text: str) -> str | None:
    """The text as Markdown that is safe as it stands, if it is that simple. Rendering is slow."""
    if not text or _is_simple(text) or re.fullmatch(_PROSE, text):
        return text
    if re.search(r"[`\[]|<[^\s<>]+[:@]|^ *[>|]", text, re.MULTILINE):
        return None  # In code, links, quotes and tables, the characters below mean something.
    escaped = re.sub("[<>{}]", _reference, text.replace("\r\n", "\n"))
    return escaped if re.fullmatch(_PROSE, escaped) else None


def _one_line(html: str) -> str:
    return re.sub(r"[\x00-\x1f]", _reference, html.rstrip("\n"))


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    renderer = MarkdownIt("js-default")  # CommonMark with tables; no raw HTML or script links.
    # A heading would enter the page's outline, and take an anchor that a code may need.
    renderer.add_render_rule("heading_open", lambda *_: "<p><strong>")
    renderer.add_render_rule("heading_close", lambda *_: "</strong></p>")
    return renderer
