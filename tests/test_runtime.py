"""How errors behave as objects, with HTTP clients, and in retry libraries."""

import contextlib
import copy
import json
import logging
import math
import pickle
import threading
import traceback
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
import requests
from fastmcp.exceptions import ToolError
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import MCPError, types

from conformance import answer
from support import ROOT_CATALOG, catalog_text

SECRET = {"trial": {"api_key": "hunter2"}}


@pytest.fixture(scope="module")
def errors(full):
    return full.load()


def test_the_payload_has_its_keys_in_the_documented_order(build):
    text = ROOT_CATALOG.replace("example.com/docs", "other.test/docs").replace(
        "com.example", "test.other"
    )
    result = (
        build(text)
        .load()
        .PullCeilingExceededError()
        .to_tool_result(datetime(2027, 1, 2, tzinfo=UTC))
    )
    payload = json.loads(result["content"][0]["text"])
    assert list(payload) == ["error", "message", "error_info"]
    assert list(payload["error_info"].items()) == [
        ("code", "pull_ceiling_exceeded"),
        ("message", payload["message"]),
        ("retryable", False),
        ("retry_after_s", None),
        ("docs", "https://other.test/docs/errors#pull_ceiling_exceeded"),
        ("legacy_error_until", "2027-02-03"),
    ]
    assert (result["isError"], list(result["_meta"])) == (False, ["test.other/call"])


def test_a_category_catches_its_codes(errors):
    with pytest.raises(
        errors.AnyLimitsError, match="^More than 30 searches in a minute.$"
    ) as caught:
        raise errors.SearchRateLimitedError(limit=30, plan=None)
    assert (caught.value.category, caught.value.data) == ("limits", {"limit": 30})
    assert errors.BY_CODE["upstream_refused"] is errors.UpstreamError


def test_awkward_fields_get_a_keyword_and_keep_their_wire_name(build):
    error = (
        build(catalog_text("names"))
        .load()
        .OddFieldsError(
            from_="a", class_="b", message_="{from}", args="d", self_="e", code=6, x_y=None
        )
    )
    assert (error.code, str(error)) == ("odd_fields", "a b {from} d e")
    assert list(error.data) == ["from", "class", "message", "args", "self", "code", "x-y"]


@pytest.mark.parametrize(
    "code, options, words",
    [
        ("nope", {}, "is not a code"),
        ("search_rate_limited", {}, "needs the field .limit"),
        ("search_rate_limited", {"data": {"limit": None}}, "needs the field .limit"),
        ("not_found", {"data": {"x": 1}}, "is not a field of not_found"),
        ("not_found", {"reason": "x"}, "is not a reason of not_found"),
        ("not_found", {"retry_after": 1}, "never retried"),
        ("shared", {}, r"not a reason of shared \(later\)"),
        ("shared", {"reason": "constructor"}, r"not a reason of shared \(later\)"),
        ("overloaded", {"retry_after": True}, "takes seconds"),
        (
            "upstream_refused",
            {"reason": "allowance_spent", "data": {"allowance": 1}},
            "needs retry",
        ),
    ],
)
def test_misuse_is_a_clear_error(full, errors, code, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        errors.create(code, **options)
    arguments = json.dumps([code, options]).replace("retry_after", "retryAfter")
    full.node(f"assert.throws(() => errors.create(...{arguments}), /{words}/)")


def test_base_classes_and_naive_moments_are_refused(errors):
    with pytest.raises(TypeError, match="message="):
        errors.NotFoundError("Gone.")
    with pytest.raises(TypeError, match="is for catching"):
        errors.AnyLimitsError()
    with pytest.raises(ValueError, match="time zone"):
        errors.OverloadedError(retry_after=datetime(2030, 1, 1))
    with pytest.raises(ValueError, match="time zone"):
        errors.HourCapError().to_payload(datetime(2030, 1, 1))


def test_durations_and_delays_that_are_not_numbers(full, errors):
    delays = timedelta(minutes=2), math.nan, math.inf, -math.inf
    expected = [120, 60, 2**53 - 1, 0]
    assert [
        errors.SearchRateLimitedError(limit=1, retry_after=d).retry_after_s for d in delays
    ] == expected
    full.node(f"""
        const data = {{ limit: 1 }};
        const make = (retryAfter) => errors.create("search_rate_limited", {{ data, retryAfter }});
        const delays = [120, NaN, Infinity, -Infinity];
        assert.deepEqual(delays.map((delay) => make(delay).retryAfterS), {expected});
        assert.equal(errors.retryDelay(make(Infinity), 1, {{ maxWait: Infinity }}), null);
    """)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)
def test_errors_copy_and_pickle(errors, clone):
    now = datetime.now(UTC)
    raised = errors.UpstreamError(reason="allowance_spent", allowance=1, retry_after=now, **SECRET)
    unknown = errors.parse({"error_info": {"code": "new", "retry_after_s": 3}})
    for error in raised.with_result({"a": 1}), unknown, errors.HourCapError():
        twin = clone(error)
        assert (type(twin), twin.args, twin.known) == (type(error), error.args, error.known)
        assert twin.to_payload(now) == error.to_payload(now)


def test_errors_chain_and_pass_through_a_context_manager(errors):
    @contextlib.contextmanager
    def scope():
        yield

    with pytest.raises(errors.NotFoundError) as caught, scope():
        raise errors.NotFoundError() from KeyError("k")
    assert isinstance(caught.value.__cause__, KeyError)


def test_secrets_are_sent_but_not_shown(full, errors, caplog):
    error = errors.UpstreamError(reason="payment_required", **SECRET)
    text = json.dumps(error.to_payload())
    assert "hunter2" in text
    with pytest.raises(errors.UpstreamError) as caught:
        try:
            raise ToolError(text)
        except ToolError as thrown:
            errors.raise_for_error(thrown)
    logging.getLogger("test").error("%s %r %s", error, error, error.args, exc_info=caught.value)
    assert "hunter2" not in caplog.text + "".join(traceback.format_exception(caught.value))
    shown = full.node(f"""
        const [reason, data, cause] = ["payment_required", {json.dumps(SECRET)}, new Error("why")];
        const error = errors.create("upstream_refused", {{ reason, data, cause }});
        assert(error instanceof Error && error instanceof errors.CatalogError);
        assert.equal(error.cause, cause);
        for (const each of [error, errors.parse(error.toToolResult())]) {{
          assert.equal(each.data.trial.api_key, "hunter2");
          console.log(each, `${{each}}`, each.stack, JSON.stringify(each));
          console.log({{ ...each }}, structuredClone(each));
        }}
    """)
    assert "UpstreamError: The allowance is spent." in shown and "hunter2" not in shown


def test_a_result_keeps_its_other_keys(full, errors):
    payload = errors.HourCapError().with_result({"items": [], "error": "mine"}).to_payload()
    assert (payload["items"], payload["error"]) == ([], "hour_cap")
    full.node("""
        const error = errors.create("hour_cap").withResult({ items: [], error: "mine" });
        const payload = error.toPayload();
        assert.deepEqual([payload.items, payload.error], [[], "hour_cap"]);
    """)


def test_backoff_doubles_with_jitter_and_never_undercuts_the_server(full, errors):
    error = errors.parse(errors.OverloadedError(retry_after=2).to_payload())
    attempts = [1, 2, 3, 8, 9, 10**6]
    in_python = [[errors.retry_delay(error, n) for _ in range(50)] for n in attempts]
    in_javascript = full.node(f"""
        const error = errors.parse(errors.create("overloaded", {{ retryAfter: 2 }}).toPayload());
        const waits = (n) => Array.from({{ length: 50 }}, () => errors.retryDelay(error, n));
        console.log(JSON.stringify({attempts}.map(waits)));
    """)
    for waits in in_python, json.loads(in_javascript):
        for some, low, high in zip(waits, [2, 4, 8, 256], [3, 6, 12, 300], strict=False):
            assert low <= min(some) < max(some) <= high
        assert {*waits[4], *waits[5]} == {None}
    assert errors.retry_delay(error, 9, max_wait=600) >= 512
    assert errors.retry_delay(KeyError(), 1) is None


def test_sdk_objects_and_exception_groups_are_read(errors):
    body = errors.SharedError(reason="later").to_jsonrpc()
    response = types.JSONRPCError(jsonrpc="2.0", id=1, error=types.ErrorData(**body))
    group = ExceptionGroup("connect", [ExceptionGroup("inner", [KeyError(), MCPError(**body)])])
    assert {errors.parse(each).code for each in (response, response.error, group)} == {"shared"}
    assert errors.parse(KeyError()) is None


@pytest.fixture(scope="module")
def url(errors):
    status, headers, problem = errors.OverloadedError(retry_after=2.5).to_http()
    result = {"jsonrpc": "2.0", "id": 1, "result": errors.NotFoundError().to_tool_result()}
    events = f'data: {{"jsonrpc":"2.0","method":"x"}}\r\n\r\ndata: {json.dumps(result)}\r\n\r\n'
    routes = {
        "/problem": (status, headers, json.dumps(problem)),
        "/events": (200, {"Content-Type": "text/event-stream"}, events),
        "/proxy": (429, {"Retry-After": "7", "Content-Type": "text/html"}, "<h1>Slow</h1>"),
        "/fine": (200, {"Content-Type": "application/json"}, '{"error": 0}'),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = routes[self.path]
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


READ = {
    "problem": ["overloaded", 2.5],
    "events": ["not_found", None],
    "proxy": ["internal_error", 7],
    "fine": None,
}


@pytest.mark.parametrize("library", [httpx, requests])
def test_http_responses_are_read(errors, url, library):
    found = {path: errors.parse(library.get(f"{url}/{path}")) for path in READ}
    assert {path: e and [e.code, e.retry_after_s] for path, e in found.items()} == READ
    with pytest.raises((httpx.HTTPError, requests.HTTPError)) as caught:
        library.get(f"{url}/problem").raise_for_status()
    assert errors.parse(caught.value).code == "overloaded"


def test_a_streamed_body_is_left_for_its_reader(errors, url):
    response = requests.get(f"{url}/events", stream=True)
    assert errors.parse(response) is None and response.raw.read(5) == b"data:"
    with httpx.stream("GET", f"{url}/proxy") as response:
        assert errors.parse(response).retry_after_s == 7


def test_fetch_responses_are_read_and_stay_readable(full, url):
    full.node(f"""
        for (const [path, expected] of Object.entries({json.dumps(READ)})) {{
          const response = await fetch(`{url}/${{path}}`);
          const error = await errors.parse(response);
          assert.deepEqual(error && [error.code, error.retryAfterS], expected);
          assert(await response.text());
        }}
        const problem = await fetch("{url}/problem");
        await assert.rejects(errors.raiseForError(problem), {{ code: "overloaded" }});
        const start = (stream) => stream.enqueue(Buffer.from("data: hi\\n\\n"));
        const headers = {{ "content-type": "text/event-stream" }};
        const endless = new Response(new ReadableStream({{ start }}), {{ headers }});
        assert.equal(await errors.parse(endless), null);
    """)


def test_objects_that_fight_back_do_not_raise(full, errors):
    class Angry:
        def __getattr__(self, name):
            raise OSError

    assert errors.parse(Angry()) is errors.read_cost(Angry()) is errors.parse("[" * 10**6) is None
    full.node("""
        const { proxy, revoke } = Proxy.revocable({}, {});
        revoke();
        for (const reply of [proxy, undefined, 5n, Symbol(), new DOMException("x", "AbortError")]) {
          assert.deepEqual([errors.parse(reply), errors.readCost(reply)], [null, null]);
        }
    """)


keys = st.sampled_from(
    [
        "error",
        "error_info",
        "code",
        "message",
        "data",
        "reason",
        "retry_after_s",
        "retryAfter",
        "retryable",
        "content",
        "text",
        "isError",
        "_meta",
        "com.example/call",
        "error_code",
        "jsonrpc",
        "result",
        "type",
        "status",
        "structuredContent",
    ]
)
leaves = st.sampled_from([None, True, False, -1, 0, 4002, 429, 1.5, "", "x", "shared", "not found"])
junk = st.recursive(
    leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner)
)
bases = st.sampled_from([{}, {"isError": True}, {"code": 4002}, {"code": "shared"}])
almost = st.builds(
    lambda base, more: {**more, **base}, bases, st.dictionaries(keys, junk, max_size=3)
)
replies = almost | st.dictionaries(st.sampled_from(["error", "error_info", "_meta"]), almost)


@settings(max_examples=10)
@given(st.lists(st.tuples(replies, st.booleans()), min_size=60, max_size=60))
def test_both_languages_read_junk_alike_and_a_failed_status_is_never_a_success(full, examples):
    jobs = [{"reply": reply} | ({"status": 500} if failed else {}) for reply, failed in examples]
    in_python = answer(full, "python", jobs)
    for job, ours, theirs in zip(jobs, in_python, answer(full, "javascript", jobs), strict=True):
        assert ours == theirs, job
        assert ours or "status" not in job
