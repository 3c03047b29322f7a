"""One module per target. Each has `plan`, its files, and `view`, what its templates are given."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import templates
else:
    from errorsmith import templates

BUILT_IN = Path(templates.__file__).parent


class File(NamedTuple):
    template: str
    path: str
    yields: bool = False
    """Whether a file of the user's own at this path is left in place without a finding."""


def mirror(folder: str, destination: str) -> Iterator[File]:
    """A file for each one in a folder of the built-in templates."""
    for parent, folders, names in os.walk(BUILT_IN / folder):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        prefix = Path(parent).relative_to(BUILT_IN).as_posix()
        for name in sorted(names):
            inner = f"{prefix}/{name}".removeprefix(folder).removesuffix(".jinja")
            yield File(f"{prefix}/{name}", destination + inner)
