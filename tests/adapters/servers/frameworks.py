"""frameworks.py KIND PORT: the same API on each Python framework, with middleware and a handler."""

import logging
import sys

import uvicorn

import acme_errors as errors

kind, port = sys.argv[1:]
noted = []
logging.basicConfig()
SECURITY = {"Strict-Transport-Security": "max-age=9", "Cache-Control": "no-store"}
REALM = 'Basic realm="Café"'
options = {
    "translate": lambda e: errors.RateLimitedError(limit=1) if type(e) is TimeoutError else None,
    "on_error": lambda f: noted.append(["on_error", f.error.code, f.crashed, f.operation]),
    "request_id": lambda request: "gateway-1" if "gateway" in str(request) else None,
}


def act(what):
    if what == "refuse":
        raise errors.NotFoundError(id="7").with_headers({"X-Hint": "a"})
    if what == "inject":
        raise errors.NotFoundError(id="7").with_headers({"X-Hint": "a\r\nSet-Cookie: hunter2"})
    if what in ("crash", "domain"):
        raise (ValueError if what == "crash" else TimeoutError)("hunter2")
    taken = list(noted)
    noted.clear()
    return {"noted": taken}


def seen(response, path):
    """What a middleware for metrics and security headers does."""
    if not path.endswith("fine"):
        noted.append(["middleware", response.status_code])
    for name, value in SECURITY.items():
        response.headers[name] = value
    return response


def starlette_app():
    from fastapi import FastAPI
    from starlette.applications import Starlette
    from starlette.background import BackgroundTask
    from starlette.exceptions import HTTPException
    from starlette.middleware.base import BaseHTTPMiddleware
    from starlette.middleware.cors import CORSMiddleware
    from starlette.requests import Request
    from starlette.responses import JSONResponse

    from acme_errors.asgi import install

    class OwnError(HTTPException):
        pass

    def do(request: Request):
        if (what := request.path_params["what"]) == "denied":
            raise HTTPException(401, "Key expired.", {"WWW-Authenticate": "Basic"})
        if what == "teapot":
            raise HTTPException(418)
        if what == "down":
            raise HTTPException(503, "Back soon.", {"Retry-After": "600"})
        if what == "realm":
            raise HTTPException(401, headers={"WWW-Authenticate": REALM})
        if what == "own_class":
            raise OwnError(401)
        if what == "own_500":
            return JSONResponse({"own": True}, 500, background=BackgroundTask(act, "crash"))
        return JSONResponse(act(what), 404 if what == "own_404" else 200)

    async def socket(websocket):
        if "late" in websocket.query_params:
            await websocket.accept()
        act("refuse")

    async def middleware(request, call_next):
        return seen(await call_next(request), request.url.path)

    def handler(request, exception):
        noted.append(["handler", str(exception)])
        return JSONResponse({"oops": str(exception)}, 503, SECURITY)

    def guard(scope):
        if scope["query_string"] == b"native":
            raise HTTPException(403)
        if scope["query_string"] == b"guarded":
            raise errors.UnauthorizedError()

    make = FastAPI if kind == "fastapi" else Starlette
    app, mounted = make(debug=True), make()
    app.add_middleware(BaseHTTPMiddleware, dispatch=middleware)
    install(app, before_request=guard, **options)
    app.add_middleware(CORSMiddleware, allow_origins=["*"], expose_headers=["X-Own"])
    app.add_exception_handler(Exception, handler)
    app.add_exception_handler(OwnError, lambda *_: JSONResponse({"own": True}, 401))
    for each in app, mounted:
        getattr(each, "add_api_route", each.add_route)("/do/{what}", do)
    app.router.add_websocket_route("/socket", socket)
    app.mount("/mounted", mounted)
    return app


def flask_app():
    import flask
    from acme_errors.flask import install
    from werkzeug.datastructures import WWWAuthenticate
    from werkzeug.exceptions import Unauthorized

    class OwnError(Unauthorized):
        pass

    class ExpiredError(Unauthorized):
        description = "Key expired."

    app = flask.Flask("api")
    app.register_error_handler(OwnError, lambda _: ({"own": True}, 401))
    app.after_request(lambda response: seen(response, flask.request.path))
    install(app, **options)

    @app.get("/do/<what>")
    def do(what):
        if what == "denied":
            flask.abort(401, "Key expired.", www_authenticate=WWWAuthenticate("Basic"))
        if what == "teapot":
            flask.abort(418)
        if what == "down":
            flask.abort(503, "Back soon.", retry_after=600)
        if what == "realm":
            flask.abort(401, www_authenticate=WWWAuthenticate("Basic", {"realm": "Café"}))
        if what in ("own_class", "own_words"):
            raise OwnError if what == "own_class" else ExpiredError
        if what == "handled":
            raise LookupError
        return act(what), 404 if what == "own_404" else 200

    app.register_error_handler(LookupError, lambda _: act("refuse"))

    @app.errorhandler(500)
    def handler(error):
        noted.append(["handler", str(error.original_exception)])
        return {"oops": str(error.original_exception)}, 503

    return app


def middleware(get_response):
    return lambda request: seen(get_response(request), request.path)


def gate(get_response):
    from django.http import JsonResponse

    def answer(request):
        if "gate" in request.GET:
            return JsonResponse({"own": bool(act(request.GET["gate"]))}, status=404)
        return get_response(request)

    return answer


def handler500(request):
    from django.http import JsonResponse

    noted.append(["handler", str(sys.exc_info()[1])])
    return JsonResponse({"oops": str(sys.exc_info()[1])}, status=503)


def django_app():
    from django.conf import settings
    from django.core.asgi import get_asgi_application
    from django.core.exceptions import PermissionDenied
    from django.http import HttpResponseNotAllowed, JsonResponse
    from django.urls import path
    from django.views.decorators.http import require_GET

    from acme_errors.asgi import ErrorLayer

    def do(request, what):
        if what == "teapot":
            raise PermissionDenied
        if what == "own_405":
            return HttpResponseNotAllowed(["POST"], '{"own": true}')
        return JsonResponse(act(what), status=404 if what == "own_404" else 200)

    globals()["urlpatterns"] = [path("do/<what>", require_GET(do))]
    layers = ["acme_errors.django.ErrorMiddleware", "__main__.middleware", "__main__.gate"]
    settings.configure(ROOT_URLCONF=__name__, MIDDLEWARE=layers, ACME_ERRORS=options)
    app = get_asgi_application()
    return ErrorLayer(app, **options) if kind == "django-layered" else app


if kind == "flask":
    flask_app().run("127.0.0.1", int(port))
else:
    app = django_app() if kind.startswith("django") else starlette_app()
    uvicorn.run(app, host="127.0.0.1", port=int(port), log_level="warning")
