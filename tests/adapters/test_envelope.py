"""An API keeps the body that its clients read."""

import json
import sys

import pytest
import stripe

from conformance import POINTERS, VALIDATORS, answer, count_errors
from support import HEAD, NODE_BIN, catalog_text, findings, run, serving

DECLINED = {"code": "card_declined", "reason": "lost_card", "data": {"last4": "4242"}}
SECRET = "codes: {a: {message: m, retry: never, data: {key: {type: string, secret: true}}}}\n"
LINK = "https://example.com/docs/errors/#"
SERVER = """
import sys, fastapi, uvicorn, acme_errors as errors
from acme_errors.asgi import install
app = fastapi.FastAPI()
install(app)
@app.post("/v1/charges")
def charge():
    raise errors.CardDeclinedError(reason="lost_card", last4="4242")
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]))
"""
each_language = pytest.mark.parametrize("language", ["python", "javascript"])


@pytest.fixture(scope="module")
def built(build):
    return build(catalog_text("envelope"))


def test_a_published_client_library_reads_it_unchanged(built, tmp_path):
    with serving([sys.executable, "-c", SERVER], tmp_path / "log", PYTHONPATH=built.python) as url:
        client = stripe.StripeClient("sk_test_none", base_addresses={"api": url})
        with pytest.raises(stripe.CardError) as caught:
            client.v1.charges.create({"amount": 1})
    error = caught.value
    assert (error.code, error.error.decline_code) == ("card_declined", "lost_card")
    assert error.user_message == "The card ending 4242 was declined."
    assert built.load().parse(error.json_body).data == {"last4": "4242"}


@each_language
def test_placeholders_keep_their_types_and_an_unset_one_leaves_its_key_out(built, language):
    full, sparse = answer(built, language, [DECLINED, {"code": "rate-limit"}])
    assert json.loads(full["tool_result"]["content"][0]["text"]) == full["payload"]
    assert list(full["payload"]) == ["ok", "error", "error_info"]
    assert full["payload"]["error"]["details"] == [{"last4": "4242"}, "{HTTP 402}card_error"]
    assert full["payload"]["error"]["last4"] == "4242"
    bare = {"reply": {"error": {"code": "card_declined", "last4": "1"}}, "status": 402}
    assert answer(built, language, [bare])[0]["data"] == {"last4": "1"}
    assert sparse["payload"]["error"] == {
        "code": "rate-limit",
        "message": "Slow down.",
        "doc_url": f"{LINK}rate-limit",
        "details": ["{HTTP 429}"],
    }
    assert sparse["headers"] == {"Content-Type": "application/json", "Retry-After": "2"}
    assert (sparse["problem"]["title"], sparse["jsonrpc"]["message"]) == (
        "Rate limit",
        "Slow down.",
    )


@each_language
def test_a_failed_reply_with_only_the_envelope_is_read(built, language):
    known = {"error": {"code": "card_declined", "message": "No.", "decline_code": "lost_card"}}
    new = {"error": {"code": "brand_new", "message": "New."}}
    jobs = [
        {"reply": known, "status": 402},
        {"reply": {"isError": True, "content": [{"text": json.dumps(known)}]}},
        {"reply": new, "status": 400},
        {"reply": {"error": {"message": "Slow!"}}, "status": 429},
        {"reply": known, "status": 200},
        {"reply": {"ok": True, **known}},
    ]
    keys = "code", "reason", "message", "known"
    assert [e and [e[key] for key in keys] for e in answer(built, language, jobs)] == [
        *[["card_declined", "lost_card", "No.", True]] * 2,
        ["brand_new", None, "New.", False],
        ["rate-limit", None, "Slow!", True],
        *[None] * 2,
    ]


@pytest.mark.parametrize("validator", VALIDATORS)
def test_the_schema_follows_it(built, validator):
    payload = answer(built, "python", [DECLINED])[0]["payload"]
    cases = [("", payload), (POINTERS["problem"], payload), ("", payload | {"ok": True})]
    assert count_errors(built, validator, cases) == [0, 0, 1]


def test_the_types_and_the_page_follow_it_and_other_keys_stay_private(built):
    (built.folder / "use.ts").write_text("""
        import { create } from "./generated/typescript/errors.js";
        const { body } = create("rate-limit").toHttp();
        export const parts: [false, string] = [body.ok, body.error.doc_url];
        // @ts-expect-error
        body.detail;
    """)
    run(NODE_BIN / "tsc", "--strict", "--noEmit", "use.ts", cwd=built.folder)
    assert (
        '"decline_code": "insufficient_funds"' in (built.folder / "site/docs/errors.md").read_text()
    )
    outputs = (path for path in built.folder.glob("*/**/*") if path.is_file())
    assert not any(b"hunter2" in path.read_bytes() for path in outputs)


@pytest.mark.parametrize(
    "line, words",
    [
        ("wire: {envelope: {code: {code}}}", "no quotes"),
        ("wire: {envelope: {code: '{cod}'}}", "did you mean 'code'"),
        ("wire: {envelope: {code: '{x-typo}'}}", "no code or category has"),
        ("wire: {envelope: {code: '{data.typo}'}}", "no code or category has"),
        ("wire: {envelope: {error_info: 1}}", "added beside it"),
        ('categories: {a: {headers: {A: "b\\r\\nC: d"}}}', "one line of ASCII"),
        ("categories: {a: {headers: {Content-Type: b}}}", "describes the body"),
        ("categories: {a: {headers: {Allow: GET, POST}}}", "holds a comma"),
        ("wire: {envelope: {title: Sorry, it failed}}", "holds a comma"),
        (SECRET + "wire: {envelope: {a: 'Bad {data.key}'}}", "holds a secret"),
        (SECRET + "wire: {envelope: {a: 'Got {data}'}}", "holds a secret"),
        ("roles: {404: nothing}", "there is no code"),
        ("roles: {500: internal_error}", "name its code in `fallback:`"),
    ],
)
def test_a_mistake_is_a_finding(tmp_path, line, words):
    assert words in " ".join(f"{f['message']} {f['hint']}" for f in findings(tmp_path, HEAD + line))


def test_a_secret_may_have_a_key_of_its_own(tmp_path):
    assert findings(tmp_path, HEAD + SECRET + "wire: {envelope: {key: '{data.key}'}}") == []
