"""fastmcp's background tasks end as any tool does."""

import time
import uuid

import pytest

from sdks import ALL, param
from wire import TASKS

SERVERS = [each for each in ALL if each.kind == "fastmcp" and each.source]


def run_in_background(session, is_modern, **arguments):
    options = {"offers": TASKS} if is_modern else {}
    asked = options or {"task": {"ttl": 60000}}
    result = session.ask("tools/call", name="background", arguments=arguments, **asked)["result"]
    task = (
        result.get("task") or result.get("_meta", {}).get("modelcontextprotocol.io/task") or result
    )
    if "taskId" not in task:
        return {"result": result}
    for _ in range(600):
        state = session.ask("tasks/get", taskId=task["taskId"], **options)["result"]
        if state["status"] != "working":
            break
        time.sleep(0.05)
    else:
        pytest.fail("the task never ends")
    assert "hunter2" not in str(state)
    return state if is_modern else session.ask("tasks/result", taskId=task["taskId"])


@pytest.mark.parametrize("server", [param(each) for each in SERVERS])
@pytest.mark.parametrize(
    "do, code, refunded",
    [
        ("", None, 0),
        ("empty", None, 3),
        ("not_found", "not_found", 0),
        ("search_rate_limited", "search_rate_limited", 0),
        ("upstream", "upstream_refused", 0),
        ("domain", "registry_busy", 0),
        ("crash", "internal_error", 3),
        ("hook_key_required", "key_required", 0),
    ],
)
def test_a_task_refuses_crashes_and_charges(stdio, catalog, server, do, code, refunded):
    session = stdio(server, TASKS="1")
    errors, logged = catalog().load(), len(session.log)
    ended = run_in_background(session, server.is_modern, do=do, key=uuid.uuid4().hex)
    reply = {"jsonrpc": "2.0", **{key: ended[key] for key in ("result", "error") if key in ended}}
    assert "hunter2" not in str(reply) and getattr(errors.parse(reply), "code", None) == code
    assert errors.read_cost(reply)[1:] == (3, refunded, 97 + refunded)
    assert "error" in reply or reply["result"].get("isError", False) == bool(code)
    assert code or "fine" in str(reply)
    assert do == "crash" or "Traceback" not in session.log[logged:]
