"""Finds the earlier catalog that `gen diff` compares with."""

import os
from contextlib import suppress
from pathlib import Path

from ..catalog import source
from ..catalog.load import load
from ..findings import CannotRun, Refused
from ..git import git, paths
from ..model import Catalog
from ..output.paths import project_root
from ..report import report
from ..targets import TARGETS

_HARMLESS = ("bad-placeholder", "bad-fallback", "bad-name", "unknown-key")
"""Faults that leave the rest of the model as its author meant it."""


def earlier(old: str, path: Path, new: Catalog) -> Catalog | None:
    """The catalog in a file or at a git ref. None means that the ref has no catalog yet."""
    text = ""
    try:
        if os.path.exists(old) and not os.path.isdir(old):
            text = source.read(Path(old))
        elif (content := _at_ref(old, path.resolve(), new)) is not None:
            text = source.decode(content)
        else:
            return None
        model, findings = load(text, TARGETS)
        if faults := [finding for finding in findings if finding.rule not in _HARMLESS]:
            raise Refused(*faults)
    except Refused as refused:
        details = report(refused.findings, "text", old, text).rstrip()
        raise CannotRun(f"the catalog in {old} cannot be read\n{details}") from None
    return model


def _at_ref(old: str, catalog: Path, new: Catalog) -> bytes | None:
    folder = catalog.parent
    ref, _, path = old.partition(":")
    shallow = git(folder, "rev-parse", "--is-shallow-repository")
    if shallow is None:
        raise CannotRun(f"{old} is not a file, and git finds no repository at {folder}")
    commit = git(folder, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if commit is None and old == "HEAD":
        return None  # Nothing has been committed yet.
    if commit is None and shallow.strip() == b"true":
        raise CannotRun(
            f"{old} is not a file, nor a ref in this shallow clone. Run `git fetch --unshallow` "
            "and fetch that branch, or give actions/checkout `fetch-depth: 0`."
        )
    if commit is None:
        raise CannotRun(f"{old} is not a file or a git ref. Check the spelling, or `git fetch` it.")
    revision = commit.decode().strip()
    if not path and git(folder, "ls-tree", revision, "--", catalog.name) == b"":
        path = _former_path(ref, revision, catalog, new)
        if not path:
            return None
    content = git(folder, "cat-file", "blob", f"{revision}:{path or './' + catalog.name}")
    if content is None:
        raise CannotRun(f"git cannot read {path or catalog.name} at {ref}")
    return content


def _former_path(ref: str, revision: str, catalog: Path, new: Catalog) -> str:
    """Where the catalog was, if it has moved. It is new only if no other could have become it."""
    root, patterns = project_root(catalog.parent), ("--", "*.yaml", "*.yml", f"*{catalog.name}")
    deleted = paths(
        root, "diff", "--name-only", "--no-renames", "--diff-filter=D", revision, *patterns
    )
    matches = paths(root, "grep", "--files-with-matches", "-e", "docs_url", revision, *patterns)
    same, gone = [], []
    for path in sorted({*deleted, *(each.partition(":")[2] for each in matches)}):
        was = _identity(git(root, "cat-file", "blob", f"{revision}:{path}") or b"")
        stays = (root / path).is_file() and _identity((root / path).read_bytes())
        if was and not stays:
            gone.append(path)
        if was == (new.name, new.docs_url) or (was and was[0] == new.name and not stays):
            same.append(path)
    if len(moved := [path for path in same if path in gone] or same) == 1:
        return moved[0]
    if moved or gone:
        raise CannotRun(
            f"{ref} has no {catalog.relative_to(root)}, but it has {', '.join(moved or gone)}. "
            f"Name the one that became it: gen diff {ref}:{(moved or gone)[0]}\n"
            "If it is a new service, give it its own name, and remove any other in a later change."
        )
    return ""


def _identity(content: bytes) -> tuple[object, object] | None:
    """A catalog's name and address, or None for any other file."""
    with suppress(Refused):
        node = source.parse(source.decode(content), [])
        if isinstance(node, source.Map) and "name" in node and "docs_url" in node:
            return node["name"], node["docs_url"]
    return None
