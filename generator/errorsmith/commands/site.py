"""Builds and serves the docs site, with either builder."""

import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from ..catalog import source
from ..findings import CannotRun, Finding, Refused, plural, relative
from ..model import Catalog
from ..output.paths import project_root

_BUILDERS = {"mkdocs": ("material", "site"), "zensical": ("zensical", "zensical")}
"""For each builder, the module that it needs and the extra that installs it."""


class Site:
    def __init__(self, catalog: Catalog, folder: Path, builder: str) -> None:
        module, extra = _BUILDERS[builder]
        if find_spec(module) is None or find_spec("selectolax") is None:
            raise CannotRun(
                f"{builder} is not set up. Install errorsmith again with the `{extra}` extra: "
                f"pip install '<its path>[{extra}]'"
            )
        docs = catalog.outputs.get("docs")
        if docs is None:
            raise CannotRun("the catalog turns the docs output off, so there is no site to build")
        self.catalog, self.builder = catalog, builder
        self.config = _find_config((folder / docs.path).resolve(), project_root(folder))

    def build(self, step: Callable[[str], None], warnings: list[Finding]) -> str:
        from .links import prove

        step("building the site")
        with self._running("build", "--strict", "--clean") as builder:
            builder.wait()
        step("following the links")
        built = self.config.parent / self._setting("site_dir", "site")
        links = prove(self.catalog, built, warnings)
        return f"Built {relative(built)}; {plural(links, 'link')} land."

    def free_address(self, port: int | None) -> str:
        """Where to serve: the site's `dev_addr`, on another port if one is given."""
        host, _, usual = self._setting("dev_addr", "127.0.0.1:8000").rpartition(":")
        address = f"{host}:{port or usual}"
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            socket.create_server((host.strip("[]"), port or int(usual)), family=family).close()
        except (OSError, ValueError, OverflowError) as error:
            cause = (
                os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
            )
            raise CannotRun(f"cannot serve at {address}: {cause}. Try another --port") from None
        return address

    def serve(self, address: str, meanwhile: Callable[[], None]) -> None:
        """Serve until interrupted, and call `meanwhile` a few times a second."""
        with self._running("serve", "--dev-addr", address) as builder:
            while builder.returncode is None:
                try:
                    builder.wait(0.25)
                except subprocess.TimeoutExpired:
                    meanwhile()

    @contextmanager
    def _running(self, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
        command = [sys.executable, "-P", "-m", self.builder, *arguments, "-f", self.config.name]
        environment = {**os.environ, "NO_MKDOCS_2_WARNING": "1"}
        with subprocess.Popen(command, cwd=self.config.parent, env=environment) as builder:
            try:
                yield builder
            finally:
                builder.terminate()
        if builder.returncode:
            message = f"{self.builder} failed, as it says above"
            raise Refused(Finding("site-build", message, file=relative(self.config)))

    def _setting(self, key: str, default: str) -> str:
        settings = source.parse(source.read(self.config), [])
        return str(settings.get(key) or default) if isinstance(settings, dict) else default


def _find_config(docs: Path, root: Path) -> Path:
    for folder in docs.parents:
        if folder.is_relative_to(root) and (folder / "mkdocs.yml").is_file():
            return folder / "mkdocs.yml"
    raise CannotRun(f"there is no mkdocs.yml above {relative(docs)}; `gen init` writes one")
