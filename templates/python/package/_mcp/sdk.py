"""All that differs between versions 1 and 2 of the `mcp` SDK, on which fastmcp is built too."""

# A project without this SDK must still pass its type check.
# mypy: disable-error-code="import-not-found, import-untyped, misc, unused-ignore"
# pyright: reportMissingImports=false

from __future__ import annotations

import sys
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from importlib import import_module
from typing import Any, NamedTuple, Protocol, TypeAlias

from pydantic import ValidationError

from ..server.sdks import require
from .watching import PROGRESS, raised_by

Json: TypeAlias = dict[str, Any]
Reply: TypeAlias = dict[str, Json]
"""A JSON-RPC response's one member: `result` or `error`."""

IS_V1 = require("mcp", "1.25") < (2,)
types: Any = import_module("mcp.types")
ProtocolError: Any = getattr(
    import_module("mcp.shared.exceptions"), "McpError" if IS_V1 else "MCPError"
)


class Request(NamedTuple):
    method: str
    params: Json
    context: Any
    version: str
    list_tools: Callable[[], Awaitable[Json]]

    def has_checked(self, error: BaseException) -> bool:
        """Whether this is the SDK's own check of a low-level tool's arguments."""
        return IS_V1 and raised_by(error) == "server"


class Served(Protocol):
    reply: Reply | None
    crash: BaseException | None

    def __enter__(self) -> None: ...
    def __exit__(self, *_: object) -> None: ...
    async def serve(self, handle: Callable[[], Awaitable[Json]]) -> Reply: ...
    async def failed(self, error: BaseException) -> Reply: ...


def hook(owner: object, name: str) -> Any:
    """An attribute of the SDK that the adapter cannot do without."""
    try:
        return getattr(owner, name)
    except AttributeError:
        raise TypeError(
            f"install() does not support this {type(owner).__name__}, which has no `{name}`. "
            "Pass the SDK's server, or generate this package with a newer errorsmith."
        ) from None


def intercept(server: Any, start: Callable[[Request], Served]) -> None:
    """Have each request of a low-level server, whenever its handler is added, served by `start`."""
    (_intercept_v1 if IS_V1 else _intercept_v2)(server, start)


def _intercept_v1(server: Any, start: Callable[[Request], Served]) -> None:
    make_error_result = hook(server, "_make_error_result")

    def note_and_make(message: str) -> Any:
        if progress := PROGRESS.get():  # The SDK calls this as it handles the tool's exception.
            progress.caught = sys.exc_info()[1] or TypeError(message)
        return make_error_result(message)

    async def list_tools() -> Json:
        return dump(await handlers[types.ListToolsRequest](None))

    async def serve(handler: Any, message: Any) -> Any:
        params = dump(message.params) if message.params else {}
        exchange = start(Request(message.method, params, server.request_context, "", list_tools))
        original = dumped = None

        async def handle() -> Json:
            nonlocal original, dumped
            original = await handler(message)
            dumped = dump(original)
            return dumped

        with exchange:
            reply = await exchange.serve(handle)
        if "error" in reply:
            return types.ErrorData(**reply["error"])
        if reply["result"] is dumped:
            return original
        is_tool = "content" in reply["result"]
        return types.ServerResult(
            (types.CallToolResult if is_tool else types.EmptyResult)(**reply["result"])
        )

    class Handlers(dict[Any, Any]):
        def get(self, kind: Any, default: Any = None) -> Any:
            handler = super().get(kind, default)
            return handler and (lambda message: serve(handler, message))

    handlers = server.request_handlers = Handlers(hook(server, "request_handlers"))
    server._make_error_result = note_and_make


def _intercept_v2(server: Any, start: Callable[[Request], Served]) -> None:
    """The reply is decided inside the SDK's span, which then records it. A crash goes on out
    through the span, so it is replaced only outside."""
    served: ContextVar[Served] = ContextVar("served")

    async def outside(context: Any, call_next: Any) -> Any:
        if context.request_id is None:
            return await call_next(context)

        async def list_tools() -> Json:
            entry = server.get_request_handler("tools/list")
            return dump(await entry.handler(context, entry.params_type()))

        version = context.protocol_version
        exchange = start(
            Request(context.method, dict(context.params or {}), context, version, list_tools)
        )
        token = served.set(exchange)
        try:
            with exchange:
                try:
                    return await call_next(context)
                except Exception as error:
                    return deliver(exchange.reply or await exchange.failed(error), context)
        finally:
            served.reset(token)

    async def inside(context: Any, call_next: Any) -> Any:
        if context.request_id is None:
            return await call_next(context)

        async def handle() -> Json:
            try:
                return dump(await call_next(context))
            except ValidationError as error:
                progress = PROGRESS.get()
                if raised_by(error) != "server" or (
                    progress and (progress.found or progress.caught)
                ):
                    raise
            raise ProtocolError(-32602, "Invalid request parameters")  # As the SDK would.

        exchange = served.get()
        reply = await exchange.serve(handle)
        if isinstance(exchange.crash, Exception):
            raise exchange.crash
        return deliver(reply, context)

    def deliver(reply: Reply, context: Any) -> Json:
        if "error" in reply:
            raise ProtocolError(**reply["error"])
        result = reply["result"]
        meta = result.get("_meta", {})
        if context.protocol_version >= "2026-07-28" and "content" in result and _STAMP not in meta:
            # A middleware that answers by itself owes what the SDK adds.
            return {**result, "_meta": {_STAMP: server.server_info_stamp, **meta}}
        return result

    layers = hook(server, "middleware")
    spans = (n for n, layer in enumerate(layers, 1) if type(layer).__name__ in _SPAN_LAYERS)
    layers.insert(next(spans, 0), inside)
    layers.insert(0, outside)


_STAMP = "io.modelcontextprotocol/serverInfo"
_SPAN_LAYERS = ("OpenTelemetryMiddleware", "FastMCPServerMiddleware")


def dump(value: Any) -> Json:
    if value is None or isinstance(value, dict):
        return value or {}
    return dict(value.model_dump(by_alias=True, mode="json", exclude_none=True))


def body_of(error: Any) -> Json | None:
    """What a protocol error sends."""
    return dump(error.error) if isinstance(error, ProtocolError) else None


def number_of(error: Any) -> int | None:
    return error.error.code if isinstance(error, ProtocolError) else None


def unaddressed_error(body: Json) -> Any:
    """The SDK's message for an error that answers no one request."""
    error = types.JSONRPCError.model_construct(
        jsonrpc="2.0", id=None, error=types.ErrorData(**body)
    )
    message = types.JSONRPCMessage.model_construct(error) if IS_V1 else error
    return import_module("mcp.shared.message").SessionMessage(message)


def connect(server: Any) -> Any:
    """A client of a low-level server, in this process."""
    if IS_V1:
        return import_module("mcp.shared.memory").create_connected_server_and_client_session(server)
    return import_module("mcp").Client(server)
