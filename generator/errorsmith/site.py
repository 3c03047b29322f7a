"""Builds the docs site, and proves from the built HTML that each link lands."""

import os
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

from . import source
from .findings import CannotRun, Finding, Place, Refused, counted, shown
from .model import Catalog
from .outputs import project_root

_BUILDERS = {"mkdocs": ("material", "site"), "zensical": ("zensical", "zensical")}
"""For each builder, the module that it needs and the extra that installs it."""


class Site:
    def __init__(self, catalog: Catalog, folder: Path, builder: str) -> None:
        module, extra = _BUILDERS[builder]
        if find_spec(module) is None:
            raise CannotRun(
                f"{builder} is not set up. Install errorsmith again with the `{extra}` extra: "
                f"pip install '<its path>[{extra}]'"
            )
        docs = catalog.outputs["docs"]
        if docs is None:
            raise CannotRun("the catalog turns the docs output off, so there is no site to build")
        self.catalog, self.builder = catalog, builder
        self.config = _find_config((folder / docs).resolve(), project_root(folder))

    def build(self, step: Callable[[str], None], warnings: list[Finding]) -> str:
        step("building the site")
        self._run("build", "--strict", "--clean")
        step("following the links")
        settings = source.parse(source.read(self.config), [])
        named = settings.get("site_dir") if isinstance(settings, dict) else None
        built = self.config.parent / str(named or "site")
        links = prove(self.catalog, built, warnings)
        return f"Built {os.path.relpath(built)}; {counted(links, 'link')} land."

    def serve(self) -> None:
        self._run("serve")

    def _run(self, *arguments: str) -> None:
        command = [sys.executable, "-P", "-m", self.builder, *arguments, "-f", self.config.name]
        environment = {**os.environ, "NO_MKDOCS_2_WARNING": "1"}
        if subprocess.run(command, cwd=self.config.parent, env=environment).returncode:
            message = f"{self.builder} failed, as it says above"
            raise Refused(Finding("site-build", message, file=os.path.relpath(self.config)))


def prove(catalog: Catalog, built: Path, warnings: list[Finding]) -> int:
    """Check that each link reaches one page and one element on it. Returns how many there are."""
    pages = [page for page in _pages(built) if _same(page.address, catalog.docs_url)]
    if len(pages) != 1:
        message = f"{counted(len(pages), 'page')} of the built site would be at {catalog.docs_url}"
        hint = "let mkdocs.yml INHERIT the generated .mkdocs.yml, or make its site_url agree"
        raise Refused(Finding("broken-link", message, catalog.places["docs_url"], hint))
    anchors = dict(_anchors(catalog))
    findings = [
        Finding(
            "broken-link", f"{catalog.docs_url}#{anchor} reaches {counted(n, 'element')}", place
        )
        for anchor, place in anchors.items()
        if (n := pages[0].ids[anchor]) != 1
    ]
    if findings:
        raise Refused(*findings)
    for anchor in sorted(pages[0].targets - pages[0].ids.keys() - {""}):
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


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.address = ""
        self.ids: Counter[str] = Counter()
        self.targets: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = dict(attrs)
        if name := found.get("id"):
            self.ids[name] += 1
        if (href := found.get("href") or "").startswith("#"):
            self.targets.add(unquote(href[1:]))
        if tag == "link" and found.get("rel") == "canonical":
            self.address = found.get("href") or ""


def _pages(built: Path) -> Iterator[_Page]:
    for path in sorted(built.rglob("*.html")):
        page = _Page()
        page.feed(path.read_text("utf-8", "replace"))
        yield page


def _same(address: str, docs_url: str) -> bool:
    one, other = (
        unquote(url).removesuffix("index.html").rstrip("/") for url in (address, docs_url)
    )
    return one == other


def _find_config(docs: Path, root: Path) -> Path:
    for folder in docs.parents:
        if folder.is_relative_to(root) and (folder / "mkdocs.yml").is_file():
            return folder / "mkdocs.yml"
    raise CannotRun(f"there is no mkdocs.yml above {os.path.relpath(docs)}; `gen init` writes one")
