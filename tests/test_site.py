"""The site, built by each builder and read in a real browser."""

import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import threading
import time
from datetime import UTC, datetime
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from errorsmith.load import load
from support import BIN, HEAD, Built, catalog_text, free_port, gen, need, run

each_builder = pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
pytestmark = pytest.mark.xdist_group("site")


def project(folder, text):
    built = Built(folder, text)
    assert gen(folder, "init").exit_code == 0
    return built


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """Builds a catalog's site and serves it under /docs/, as docs_url says. Gives the host."""
    with contextlib.ExitStack() as stack:

        @cache
        def publish(name, builder):
            folder = project(tmp_path_factory.mktemp("site"), catalog_text(name)).folder
            run(BIN / "gen", "site", "--builder", builder, cwd=folder)
            (folder / "docs").symlink_to("site/build")

            class Handler(SimpleHTTPRequestHandler):
                def __init__(self, *arguments):
                    super().__init__(*arguments, directory=folder)

            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            threading.Thread(target=server.serve_forever, daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}"

        yield publish


@pytest.fixture
def page():
    """A browser tab. The test fails if a request is meant for another host; none is sent."""
    chromium, elsewhere = need("chromium"), []

    def block(route):
        elsewhere.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", block)
        yield tab
    assert elsewhere == []


@each_builder
@pytest.mark.parametrize("width", [1280, 390])
def test_a_payloads_link_lands_on_its_code_in_view_and_highlighted(
    root, published, page, builder, width
):
    host, errors = published("root", builder), root.load()
    page.set_viewport_size({"width": width, "height": 800})
    for error in errors.PullCeilingExceededError(), errors.EdgeRateLimitedError():
        page.goto("about:blank")
        page.goto(error.to_payload()["error_info"]["docs"].replace("https://example.com", host))
        target = page.locator(":target")
        expect(target).to_contain_text(error.code)
        expect(page.locator(":target + p")).to_have_text(error.message)
        expect(page.locator(":target + p + p")).to_be_in_viewport()
        expect(target).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
        assert target.bounding_box()["y"] >= page.locator("header").bounding_box()["height"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@each_builder
@pytest.mark.parametrize(
    "query, anchor",
    [
        ("ceiling", "pull_ceiling_exceeded"),
        ("-32002", "upstream_refused"),
        ("key_propagating", "trial_claim_refused.key_propagating"),
    ],
)
def test_search_finds_a_word_a_number_and_a_reason(published, page, builder, query, anchor):
    page.goto(published("root", builder) + "/docs/errors/", wait_until="networkidle")
    page.locator(".md-search__input" if builder == "mkdocs" else ".md-search__button").click()
    page.locator("input:focus").press_sequentially(query, delay=20)
    results = ".md-search-result a" if builder == "mkdocs" else "ol a"
    expect(page.locator(f"{results}[href*='#']:visible").first).to_have_attribute(
        "href", re.compile(f"#{anchor}$")
    )


@each_builder
def test_the_root_leads_to_the_page_and_agents_get_their_files(published, page, builder):
    host = published("full", builder)
    page.goto(f"{host}/docs/#missing")
    expect(page).to_have_url(f"{host}/docs/errors/#missing")
    page.locator(":target + p a").click()
    expect(page.locator(":target")).to_contain_text("not_found")

    def link(name):
        return page.get_by_role("link", name=name).evaluate("link => link.href")

    markdown = link("View as Markdown")
    assert "### `not_found`" in httpx.get(markdown).text
    assert "not_found" in httpx.get(link("errors.json")).json()["codes"]
    public = markdown.replace(host, "https://example.com")
    assert public in httpx.get(f"{host}/docs/llms.txt").text
    for name in "Open in ChatGPT", "Open in Claude":
        assert public in parse_qs(urlsplit(link(name)).query)["q"][0]


@each_builder
@pytest.mark.parametrize("name", ["text", "names", "awkward"])
def test_text_stays_text_and_no_entry_damages_another(published, page, builder, name):
    catalog, _ = load(catalog_text(name))
    page.goto(published(name, builder) + "/docs/errors/", wait_until="networkidle")
    shown = page.evaluate(
        "ids => ids.map(id => document.getElementById(id))"
        ".map(h => [h.tagName, h.nextElementSibling.textContent])",
        list(catalog.codes),
    )
    assert shown == [["H3", code.message.text] for code in catalog.codes.values()]
    assert page.title() == f"Error codes - {catalog.title}"
    expect(page.locator("h1")).to_have_count(1)
    expect(page.locator("h1")).to_contain_text(catalog.title)
    for category in catalog.categories.values():
        expect(page.locator(f'[id="~category:{category.name}"]')).to_contain_text(category.title)
    unwanted = "img, script, [onclick], [onmouseover], [href^=javascript], #injected"
    expect(page.locator("article").locator(unwanted)).to_have_count(0)
    if name == "text":
        description = page.locator("#markdown ~ div").first
        expect(description.locator("strong").first).to_have_text("Bold")
        expect(description.locator("code")).to_have_text(
            ["a|b <c>", "a fence that is never closed"]
        )
        expect(description).to_contain_text("Raw <img src=x")


def test_sections_that_a_catalog_does_not_use_are_left_out(build, root):
    def sections(built):
        return set(
            re.findall(r"\{ #~([a-z-]+) ", (built.folder / "site/docs/errors.md").read_text())
        )

    always = {"top", "index", "reading"}
    assert sections(build(HEAD + "protocol: http\n")) == always | {"http-problem", "codes"}
    assert sections(root) - always == {
        *("json-result", "text-result", "jsonrpc-error", "http-problem"),
        *("old-values", "cost", "batches", "numbers"),
    }


def test_each_example_is_what_a_server_sends(root):
    errors, text = root.load(), (root.folder / "site/docs/errors.md").read_text()
    now = datetime(2027, 2, 3, 12, tzinfo=UTC)
    for error, shape in (
        (errors.DailyLimitError(), "payload"),
        (errors.RecordMismatchError(), "jsonrpc"),
    ):
        example = text.partition(f"### `{error.code}`")[2].split("```")[1].removeprefix("json")
        assert json.loads(example) == getattr(error, f"to_{shape}")(now)


@each_builder
@pytest.mark.parametrize(
    "url", ["https://e.com", "https://e.com/a/b.html", "https://e.com/a/v1.2/"]
)
def test_any_form_of_docs_url_builds_and_never_from_a_stale_page(tmp_path, builder, url):
    project(tmp_path, HEAD)
    text = f"name: acme\ndocs_url: {url}\ncodes: {{fresh: {{message: m, retry: never}}}}"
    (tmp_path / "catalog.yaml").write_text(text)
    assert "2 links land" in run(BIN / "gen", "site", "--builder", builder, cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "template, setting, words",
    [
        ("# No anchors\n", "", "#internal_error reaches 0 elements"),
        ("<a id=internal_error></a><a id=internal_error></a>\n", "", "reaches 2 elements"),
        (
            "<a id=internal_error></a>\n",
            "site_url: https://example.com/\n",
            "0 pages of the built site",
        ),
    ],
)
def test_a_link_that_does_not_land_fails_the_build(tmp_path, template, setting, words):
    (tmp_path / "mine/docs").mkdir(parents=True)
    (tmp_path / "mine/docs/errors.md.jinja").write_text(template)
    project(tmp_path, HEAD + "templates: mine\n")
    with (tmp_path / "site/mkdocs.yml").open("a") as config:
        config.write(setting)
    assert words in run(BIN / "gen", "site", cwd=tmp_path, status=1).stderr


def test_a_dead_link_in_a_description_is_a_warning(tmp_path):
    project(tmp_path, HEAD + "description: See [this](#internal_eror).")
    assert "warning[broken-link]" in run(BIN / "gen", "site", cwd=tmp_path).stderr


def test_serving_on_a_port_that_is_taken_is_a_finding(tmp_path):
    project(tmp_path, HEAD)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        with (tmp_path / "site/mkdocs.yml").open("a") as config:
            config.write(f"dev_addr: 127.0.0.1:{taken.getsockname()[1]}\n")
        output = run(BIN / "gen", "site", "--serve", cwd=tmp_path, status=1).stderr
    assert output.endswith("error[site-build]: mkdocs failed, as it says above\n")


@each_builder
def test_serve_shows_the_page(tmp_path, builder):
    project(tmp_path, HEAD)
    address = f"127.0.0.1:{free_port()}"
    with (tmp_path / "site/mkdocs.yml").open("a") as config:
        config.write(f"dev_addr: {address}\n")
    command = [BIN / "gen", "site", "--serve", "--builder", builder]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as process:
        text, deadline = "", time.monotonic() + 60
        while 'id="internal_error"' not in text and time.monotonic() < deadline:
            time.sleep(0.2)
            with contextlib.suppress(httpx.TransportError):
                text = httpx.get(f"http://{address}/docs/errors/").text
        os.killpg(process.pid, signal.SIGKILL)
    assert 'id="internal_error"' in text
