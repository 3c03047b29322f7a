"""Nothing is lost: what gen writes, removes, and leaves alone."""

import json
import resource
import subprocess

import pytest

from support import BIN, HEAD, files, findings, gen

SMALL = HEAD + "codes:\n  not_found: {message: Nothing has that id., retry: never}\n"
PAGE = "site/docs/errors.md"


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    assert findings(folder, SMALL) == []
    return folder


def rules(folder, text, *arguments):
    return {finding["rule"] for finding in findings(folder, text, *arguments)}


def outputs(folder):
    return {name: content for name, content in files(folder).items() if name != "catalog.yaml"}


def test_an_unchanged_file_is_not_touched(project):
    def stamps():
        found = {name: (project / name).stat() for name in outputs(project)}
        return {name: (stat.st_ino, stat.st_mtime_ns) for name, stat in found.items()}

    before = stamps()
    findings(project, SMALL.replace("Nothing", "No one"))
    touched = {name for name, stamp in stamps().items() if stamp != before[name]}
    assert PAGE in touched and "generated/typescript/errors.js" not in touched


def test_a_rewritten_file_keeps_its_mode(project):
    (project / PAGE).chmod(0o640)
    findings(project, SMALL.replace("Nothing", "No one"))
    assert "No one" in (project / PAGE).read_text()
    assert (project / PAGE).stat().st_mode & 0o777 == 0o640


def test_check_writes_nothing_and_names_what_is_stale_missing_or_orphaned(project):
    (project / "site/docs/errors.json").unlink()
    before = outputs(project)
    changed = SMALL.replace("Nothing", "No one") + "outputs: {schema: false}\n"
    assert rules(project, changed, "--check") == {
        "stale-output",
        "missing-output",
        "orphaned-output",
    }
    result = gen(project, "--check")
    assert result.exit_code == 1 and outputs(project) == before
    assert '-    """Nothing has that id.\n+    """No one has that id.' in result.stdout


def test_a_crlf_checkout_is_not_drift(project):
    for name, content in files(project).items():
        (project / name).write_bytes(content.replace(b"\n", b"\r\n"))
    before = files(project)
    assert gen(project, "--check").exit_code == gen(project).exit_code == 0
    assert files(project) == before


def test_old_outputs_go_and_the_users_files_stay(project):
    mine = project / "generated/typescript/notes.txt"
    mine.write_text("mine")
    (project / "generated/errors.schema.json").write_text("now mine")
    moved = SMALL.replace("acme", "other") + "outputs: {typescript: web, schema: false}\n"
    assert findings(project, moved) == []
    assert [path.name for path in (project / "generated/python").iterdir()] == ["other_errors"]
    assert list(mine.parent.iterdir()) == [mine] and (project / "web/errors.js").exists()
    assert (project / "generated/errors.schema.json").read_text() == "now mine"


def test_a_file_that_gen_did_not_write_is_never_overwritten(project):
    (project / PAGE).write_text("# My own page\n")
    before = outputs(project)
    assert rules(project, SMALL.replace("Nothing", "No one")) == {"foreign-file"}
    assert outputs(project) == before


def test_a_site_keeps_its_own_front_page(project):
    (project / "site/docs/index.md").write_text("# Welcome\n")
    assert gen(project).exit_code == gen(project, "--check").exit_code == 0
    assert (project / "site/docs/index.md").read_text() == "# Welcome\n"


def test_an_edited_output_is_restored(project):
    before = outputs(project)
    (project / PAGE).write_bytes(before[PAGE] + b"An edit.\n")
    assert gen(project).exit_code == 0 and outputs(project) == before


def test_an_invalid_catalog_changes_nothing(project):
    before = outputs(project)
    assert rules(project, SMALL.replace("never", "sometimes")) == {"bad-value"}
    assert outputs(project) == before


def test_a_write_that_fails_halfway_changes_nothing(project):
    before = outputs(project)
    # Only errors.json, which is written late, holds this.
    long = f"x-long: {'x' * 100_000}\noutputs: {{docs: {{extras: x-long}}}}\n"
    (project / "catalog.yaml").write_text(SMALL.replace("Nothing", "No one") + long)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (90_000,) * 2)

    done = subprocess.run([BIN / "gen"], cwd=project, preexec_fn=fill_the_disk, capture_output=True)
    assert done.returncode == 2 and b"cannot write site/docs/errors.json" in done.stderr
    assert outputs(project) == before


@pytest.mark.parametrize(
    "path", ["../out.json", "/out.json", "link/out.json", "catalog.yaml", ".git/x", '"\\0"', PAGE]
)
def test_an_output_cannot_leave_the_project_or_replace_another_file(project, path):
    (project / "link").symlink_to(project.parent)
    before = outputs(project)
    assert rules(project, SMALL + f"outputs: {{schema: {path}}}") == {"output-path"}
    assert outputs(project) == before and list(project.parent.iterdir()) == [project]


def test_in_a_monorepo_an_output_may_leave_the_catalogs_folder(project):
    (project.parent / ".git").mkdir()
    assert findings(project, SMALL + "outputs: {python: ../server/app}") == []
    code = "from app import acme_errors as e; print(e.parse(e.NotFoundError().to_payload()).code)"
    done = subprocess.run(
        [BIN / "python", "-c", code], cwd=project.parent / "server", capture_output=True
    )
    assert done.stdout == b"not_found\n"


def test_the_manifest_cannot_aim_gen_at_other_files(project):
    (project / "mine.txt").write_text("mine")
    (project.parent / "theirs.md").write_bytes((project / PAGE).read_bytes())
    with (project / ".catalog.outputs").open("a") as manifest:
        manifest.write("mine.txt\n../theirs.md\nsite\n")
    assert gen(project).exit_code == 0
    assert (project / "mine.txt").exists() and (project.parent / "theirs.md").exists()


@pytest.mark.parametrize(
    "url, page", [("https://e.com/a/problems", "problems.md"), ("https://e.com/", "index.md")]
)
def test_the_page_is_named_after_docs_url(project, url, page):
    assert findings(project, SMALL.replace("https://example.com/docs/errors/", url)) == []
    assert "not_found" in (project / "site/docs" / page).read_text()
    assert not (project / PAGE).exists()
    assert (
        json.loads((project / "site/docs/errors.json").read_text())["wire"]["meta_key"]
        == "com.e/call"
    )
