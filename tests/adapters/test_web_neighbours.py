"""The web adapters beside monitoring, and on runtimes that have no Node."""

import importlib
import sys

from fastapi import FastAPI
from fastapi.testclient import TestClient

from support import NODE_BIN, ROOT, run

MONITORED = """
import fastapi, sentry_sdk, acme_errors as errors
from fastapi.testclient import TestClient
from opentelemetry.instrumentation.fastapi import FastAPIInstrumentor
from opentelemetry.sdk.trace import TracerProvider, export
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from acme_errors.asgi import install

events, spans, provider = [], InMemorySpanExporter(), TracerProvider()
sentry_sdk.init("http://key@127.0.0.1:9/1", before_send=lambda event, _: events.append(event))
provider.add_span_processor(export.SimpleSpanProcessor(spans))
app = fastapi.FastAPI()
install(app)
FastAPIInstrumentor.instrument_app(app, tracer_provider=provider)

@app.get("/{what}")
def do(what: str):
    raise errors.NotFoundError(id="7") if what == "refuse" else KeyError("hunter2")

for what in "refuse", "crash":
    status = TestClient(app, raise_server_exceptions=False).get(what).json()["status"]
    traced = {e.attributes["exception.type"] for s in spans.get_finished_spans() for e in s.events}
    print(status, [event["exception"]["values"][-1]["type"] for event in events], sorted(traced))
"""


def test_sentry_and_opentelemetry_hear_of_a_crash_and_of_no_refusal(http_starter):
    done = run(sys.executable, "-c", MONITORED, PYTHONPATH=http_starter.python)
    assert done.stdout.splitlines() == ["404 [] []", "500 ['KeyError'] ['KeyError']"]


def test_a_mounted_app_keeps_a_catalog_of_its_own(full, root):
    outer, inner, errors = FastAPI(), FastAPI(), root.load()
    for app, package in (outer, full.load()), (inner, errors):
        importlib.import_module(f"{package.__name__}.asgi").install(app)
    outer.mount("/inner", inner)

    @inner.get("/")
    def refuse():
        raise errors.EdgeRateLimitedError()

    response = TestClient(outer).get("/inner/")
    assert (response.status_code, errors.parse(response).code) == (429, "edge_rate_limited")
    assert response.headers.get_list("X-Request-ID") == [response.json()["request_id"]]


def test_the_fetch_layer_needs_no_node_and_serves_an_mcp_route(build):
    built = build(
        (ROOT / "catalog.yaml").read_text() + "\noutputs: {typescript: {adapters: [mcp, fetch]}}"
    )
    run(NODE_BIN / "esbuild", built.typescript / "fetch.js", "--bundle", "--platform=neutral")
    built.node(f"""
        const {{ McpServer, createMcpHandler }} = await import("@modelcontextprotocol/server");
        const {{ errorLayer }} = await import("{built.typescript.as_uri()}/fetch.js");
        const {{ install }} = await import("{built.typescript.as_uri()}/mcp.js");
        const mcp = createMcpHandler(() => {{
          const server = new McpServer({{ name: "a", version: "1" }});
          install(server);
          server.registerTool("a", {{}}, () => ({{ content: [] }}));
          return server;
        }});
        const handle = (request) =>
          request.method === "GET" ? Response.redirect("http://a/") : mcp.fetch(request);
        const layer = errorLayer(handle, {{ mcp: "/mcp" }});
        const accept = "application/json, text/event-stream";
        const headers = {{ accept, "content-type": "application/json" }};
        const post = (body) =>
          layer(new Request("http://a/mcp", {{ method: "POST", headers, body }}));
        const message = {{ jsonrpc: "2.0", id: 1, method: "tools/call", params: {{ name: "a" }} }};
        const [one, batch] = [await post(JSON.stringify(message)), await post(" [{{}}]")];
        assert.equal((await errors.readCost(one)).requestId, one.headers.get("x-request-id"));
        assert.equal((await batch.json()).error.data.error_info.code, "batch_not_supported");
        assert((await layer(new Request("http://a/"))).headers.has("x-request-id"));
        await mcp.close();
    """)
