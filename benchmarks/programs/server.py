"""server.py SDK PORT: one trivial tool, at /plain/mcp and with the adapter at /adapted/mcp."""

import contextlib
import importlib
import sys
from collections.abc import AsyncIterator
from typing import Any

import uvicorn
from fastmcp import FastMCP
from mcp.server.mcpserver import MCPServer
from starlette.applications import Starlette
from starlette.routing import Mount

sdk, port = sys.argv[1:]


async def add(a: int, b: int) -> int:
    return a + b


def make_app(adapted: bool) -> Any:
    server: Any = MCPServer("bench", log_level="ERROR") if sdk == "mcp" else FastMCP("bench")
    server.tool()(add)
    if adapted:
        importlib.import_module(f"acme_errors.{sdk}").install(server)
    return server.streamable_http_app() if sdk == "mcp" else server.http_app()


apps = {"/plain": make_app(False), "/adapted": make_app(True)}


@contextlib.asynccontextmanager
async def lifespan(_: Starlette) -> AsyncIterator[None]:
    async with contextlib.AsyncExitStack() as stack:
        for app in apps.values():
            await stack.enter_async_context(app.router.lifespan_context(app))
        yield


both = Starlette(routes=[Mount(path, app) for path, app in apps.items()], lifespan=lifespan)
uvicorn.run(both, host="127.0.0.1", port=int(port), log_level="error")
