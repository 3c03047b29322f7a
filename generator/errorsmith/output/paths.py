"""Where a path really leads, and whether gen may touch what is there."""

import os
from pathlib import Path


def project_root(folder: Path) -> Path:
    """The repository that holds a folder, or else the folder itself."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


class Paths:
    """The paths of one run. Outputs share a few folders, so each of those is followed once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._folders: dict[str, Path] = {}

    def real(self, folder: Path, name: str) -> Path:
        parent, last = os.path.split(os.path.join(folder, name))
        if parent not in self._folders:
            self._folders[parent] = Path(os.path.realpath(parent))
        path = self._folders[parent] / last
        return Path(os.path.realpath(path)) if last == ".." or os.path.islink(path) else path

    def may_touch(self, real: Path) -> bool:
        depth = len(self.root.parts)
        top, rest = real.parts[:depth], real.parts[depth:]
        return top == self.root.parts and bool(rest) and ".git" not in map(str.lower, rest)
