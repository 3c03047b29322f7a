"""Lets a call go on in fastmcp's background worker, and end there as any other does."""

# A project without this SDK must still pass its type check.
# mypy: disable-error-code="import-not-found, import-untyped, misc, unused-ignore"
# pyright: reportMissingImports=false

from __future__ import annotations

import functools
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

from .._core.untrusted import as_object
from .exchange import EXCHANGE, Exchange, Options
from .sdk import Json, Reply, Request
from .watching import Progress, watched

_MOST_KEPT = 10_000
_by_key: OrderedDict[str, Exchange] = OrderedDict()
"""The calls that this process has handed to a worker, by the key of their task."""


class TaskExchange(Exchange):
    """Gives whoever asks for a task's result the reply that its call ended with."""

    async def _succeeded(self, result: Json) -> Reply:
        task_id = self.request.params.get("taskId")
        if self.request.method not in ("tasks/result", "tasks/get") or not task_id:
            return await super()._succeeded(result)
        found = (each for key, each in reversed(_by_key.items()) if f":{task_id}:" in key)
        ended = next(found, None)
        if ended is None or ended.reply is None:
            return {"result": result}
        if self.request.method == "tasks/result":
            return _merged(result, ended.reply)
        if "result" not in result:
            return {"result": result}
        reply = _merged(result["result"], ended.reply)
        rest = {key: value for key, value in result.items() if key != "result"}
        return {"result": {**rest, **reply, **({"status": "failed"} if "error" in reply else {})}}


def _merged(result: Json, reply: Reply) -> Reply:
    if "error" in reply:
        return reply
    meta = {**as_object(result.get("_meta")), **reply["result"].get("_meta", {})}
    return {
        "result": {**(reply["result"] if "content" in reply["result"] else result), "_meta": meta}
    }


def follow_tasks(server: Any, options: Options) -> None:
    """A worker takes each function when the server starts, so they are wrapped just before."""
    if hasattr(server, "get_tasks"):
        get_tasks = server.get_tasks

        async def get_wrapped_tasks() -> list[Any]:
            return _wrap(await get_tasks(), options)

        server.get_tasks = get_wrapped_tasks
        return
    start_worker = server._docket_lifespan  # fastmcp 2

    @asynccontextmanager
    async def wrap_and_start() -> AsyncIterator[None]:
        _wrap(_tools_of(server), options)
        async with start_worker():
            yield

    server._docket_lifespan = wrap_and_start


def _tools_of(server: Any) -> Iterable[Any]:
    yield from server._tool_manager._tools.values()
    for mounted in server._mounted_servers:
        yield from _tools_of(mounted.server)


def _wrap(components: Iterable[Any], options: Options) -> list[Any]:
    listed, tools = list(components), import_module("fastmcp.tools")
    for tool in listed:
        is_task = isinstance(tool, tools.FunctionTool) and tool.task_config.mode != "forbidden"
        if is_task and not hasattr(tool.fn, "_in_worker"):
            _note_handovers()
            tool.fn = _in_worker(watched(tool.fn), tool.name, options)
    return listed


@functools.cache
def _note_handovers() -> None:
    docket = import_module("docket").Docket
    add = docket.add

    @functools.wraps(add)
    def note_and_add(
        self: Any, function: Any, when: Any = None, key: Any = None, **more: Any
    ) -> Any:
        exchange = EXCHANGE.get()
        if exchange and exchange.call.tool and key and not exchange.progress.ran:
            exchange.goes_on, _by_key[key] = True, exchange
            if len(_by_key) > _MOST_KEPT:
                _by_key.popitem(last=False)
        return add(self, function, when, key, **more)

    docket.add = note_and_add


def _in_worker(function: Callable[..., Awaitable[Any]], name: str, options: Options) -> Any:
    @functools.wraps(function)
    async def run(*args: Any, **kwargs: Any) -> Any:
        key = _task_key()
        if key is None or EXCHANGE.get():
            return await function(*args, **kwargs)
        # A worker in another process knows nothing of the call, and so of its caller.
        started = _by_key.get(key)
        request = Request("tools/call", {"name": name}, None, "2026-07-28", _no_listing)
        exchange, value = Exchange(options, started.request if started else request), None
        if started:
            exchange.call, exchange.progress, _by_key[key] = started.call, Progress(), exchange

        async def handle() -> Json:
            nonlocal value
            value = await function(*args, **kwargs)
            return {"resultType": getattr(value, "result_type", "complete")}

        with exchange:
            reply = await exchange.serve(handle, guarded=False)
        return value if exchange.progress.raised is None else _as_tool_result(reply)

    run._in_worker = True  # type: ignore[attr-defined]
    return run


def _task_key() -> str | None:
    dependencies = import_module("docket.dependencies")
    current = getattr(dependencies, "current_execution", None) or dependencies.Dependency.execution
    return getattr(current.get(None), "key", None)


async def _no_listing() -> Json:
    return {"tools": []}


def _as_tool_result(reply: Reply) -> Any:
    """What the worker stores, which is all that another process will see."""
    result = reply.get("result") or {"content": [{"text": reply["error"]["message"]}]}
    tools = import_module("fastmcp.tools")
    tool_result = (
        getattr(tools, "ToolResult", None) or import_module("fastmcp.tools.tool").ToolResult
    )
    stored = tool_result(result["content"][0]["text"], meta=result.get("_meta"))
    if hasattr(stored, "is_error"):
        stored.is_error = True
    return stored
