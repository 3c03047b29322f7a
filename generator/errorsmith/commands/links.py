"""Proves from the built HTML that each error's link lands."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from ..findings import Finding, Place, Refused, plural, shown
from ..model import Catalog


def prove(catalog: Catalog, built: Path, warnings: list[Finding]) -> int:
    """Check that each link reaches one page and one element on it. Returns how many there are."""
    pages = list(_pages_at(catalog.docs_url, built))
    if len(pages) != 1:
        message = f"{plural(len(pages), 'page')} of the built site would be at {catalog.docs_url}"
        hint = "let mkdocs.yml INHERIT the generated .mkdocs.yml, or make its site_url agree"
        raise Refused(Finding("broken-link", message, catalog.places["docs_url"], hint))
    ids, anchors = Counter(_values(pages[0], "[id]", "id")), dict(_anchors(catalog))
    findings = [
        Finding("broken-link", f"{catalog.docs_url}#{anchor} reaches {plural(n, 'element')}", place)
        for anchor, place in anchors.items()
        if (n := ids[anchor]) != 1
    ]
    if findings:
        raise Refused(*findings)
    targets = {unquote(href[1:]) for href in _values(pages[0], "[href^='#']", "href")}
    for anchor in sorted(targets - ids.keys() - {""}):
        message = f"a description links to {shown('#' + anchor)}, which is not on the page"
        warnings.append(Finding("broken-link", message, severity="warning"))
    return len(anchors)


def _anchors(catalog: Catalog) -> Iterator[tuple[str, Place]]:
    for code in catalog.codes.values():
        yield from ((reason.anchor, reason.place) for reason in code.reasons)
    for entries in catalog.codes, catalog.retired:
        for name, entry in entries.items():
            yield name, entry.place
            if entry.jsonrpc is not None:
                yield str(entry.jsonrpc), entry.place


def _pages_at(address: str, built: Path) -> Iterator[LexborHTMLParser]:
    for path in sorted(built.rglob("*.html")):
        page = LexborHTMLParser(path.read_bytes())
        if _folded(address) in map(_folded, _values(page, "link[rel=canonical]", "href")):
            yield page


def _values(page: LexborHTMLParser, selector: str, attribute: str) -> Iterator[str]:
    return (node.attributes[attribute] or "" for node in page.css(selector))


def _folded(url: str) -> str:
    return unquote(url).removesuffix("index.html").rstrip("/")
