"""Rendering on two cores."""

import os
import resource
import signal
import subprocess
import sys

import pytest

from support import BIN, HEAD, run

CODES = "".join(f"  code_{n}: {{message: No {n}., retry: never}}\n" for n in range(1100))


pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux gets a second process")


def written(folder, prepare=None):
    folder.mkdir()
    (folder / "catalog.yaml").write_text(f"{HEAD}codes:\n{CODES}")
    subprocess.run([BIN / "gen"], cwd=folder, preexec_fn=prepare, check=True)
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_one_core_and_two_write_the_same(tmp_path):
    one = written(tmp_path / "one", lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert len(one) > 100 and one == written(tmp_path / "two")


@pytest.mark.parametrize(
    "hinder",
    [
        lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
    ],
    ids=["no room for its result", "no exit status"],
)
def test_work_that_the_second_process_fails_at_is_done_by_the_first(tmp_path, hinder):
    written(tmp_path / "project")
    command = [BIN / "gen", "--check"]
    done = subprocess.run(command, cwd=tmp_path / "project", preexec_fn=hinder, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_second_piece_of_work_has_a_process_of_its_own():
    script = "import os, errorsmith.output.worker as w; print(len({*w.both(os.getpid, os.getpid)}))"
    assert run(BIN / "python", "-c", script).stdout == f"{min(2, len(os.sched_getaffinity(0)))}\n"
