import contextlib
from functools import cache

import pytest

from support import HEAD, ROOT_CATALOG, gen, serving
from wire import connected, environment

CATALOGS = {
    "quiet": ROOT_CATALOG,
    "loud": ROOT_CATALOG.replace("refusal_is_error: false", "refusal_is_error: true"),
    "structured": ROOT_CATALOG.replace("refusal_is_error: false", "structured_content: true"),
    "bare": HEAD + "codes: {edge_rate_limited: {message: Slow., retry: 2s}}",
    "renamed": HEAD
    + """\
roles: {unknown_tool: E_NO_TOOL, invalid_argument: E_BAD_INPUT, batch_not_supported: E_BATCH}
codes:
  E_NO_TOOL: {message: "No {tool}.", retry: never, data: {tool: string}}
  E_BAD_INPUT: {message: Bad input., retry: never}
  E_BATCH: {message: One at a time., retry: never}
""",
}


@pytest.fixture(scope="session")
def catalog(build):
    return lambda name="loud": build(CATALOGS[name])


@pytest.fixture(scope="session")
def http_starter(build, tmp_path_factory):
    """The catalog of `gen init --protocol http`, with every web adapter."""
    folder = tmp_path_factory.mktemp("starter")
    gen(folder, "init", "acme", "--protocol", "http")
    text = (folder / "acme/catalog.yaml").read_text()
    return build(text.replace("[asgi]", "[asgi, flask, django]").replace("[http]", "[http, fetch]"))


@pytest.fixture(scope="module")
def stdio(catalog, tmp_path_factory):
    """Starts a server on first use, and gives a session with it."""
    with contextlib.ExitStack() as stack:

        @cache
        def start(server, protocol=None, name="loud", **settings):
            folder, protocol = tmp_path_factory.mktemp("stdio"), protocol or server.protocols[-1]
            return stack.enter_context(
                connected(server, protocol, catalog(name), folder, **settings)
            )

        yield start


@pytest.fixture(scope="module")
def http(catalog, tmp_path_factory):
    """Starts a server on first use, and gives its address."""
    with contextlib.ExitStack() as stack:

        @cache
        def start(server, name="quiet", **settings):
            log, settings = (
                tmp_path_factory.mktemp("log") / "log",
                environment(catalog(name)) | settings,
            )
            return stack.enter_context(serving(server.command, log, **settings)) + "/mcp"

        yield start
