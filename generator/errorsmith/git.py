"""Asks git a question."""

import subprocess
from pathlib import Path


def git(folder: Path, *arguments: str) -> bytes | None:
    """What git prints, or None if it fails or is not installed."""
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None
