"""The adapter for Django."""

# A project without this SDK must still pass its type check.
# mypy: disable-error-code="import-not-found, import-untyped, misc, unused-ignore"
# pyright: reportMissingImports=false
# ruff: noqa: E402

from __future__ import annotations

from .server.sdks import require

require("django", "4.2")

import sys
from typing import Any

from django.conf import settings
from django.core import exceptions, signals
from django.http import Http404, HttpResponse, HttpResponseNotAllowed
from django.http.multipartparser import MultiPartParserError
from django.utils.deprecation import MiddlewareMixin
from django.utils.module_loading import import_string

from ._core.error import CatalogError
from .server.failure import Failure
from .server.hooks import Hooks
from .server.web import REQUEST_ID, SERVED, Served, error_for_status

__all__ = ["REQUEST_ID", "ErrorMiddleware", "Failure"]

_RAISED = "errorsmith.raised"
_OWN = (
    Http404,
    MultiPartParserError,
    exceptions.BadRequest,
    exceptions.PermissionDenied,
    exceptions.SuspiciousOperation,
)
"""Django answers these with a 4xx of its own."""


class ErrorMiddleware(MiddlewareMixin):
    """Its options are a dict, in the setting that is the package's name in capitals."""

    def __init__(self, get_response: Any) -> None:
        super().__init__(get_response)
        options = getattr(settings, CatalogError.catalog.settings.package.upper(), {})
        self.hooks = Hooks(
            **{name: import_string(f) if isinstance(f, str) else f for name, f in options.items()}
        )
        signals.got_request_exception.connect(_note_crash)

    def process_request(self, request: Any) -> None:
        outer = getattr(request, "scope", {}).get(SERVED)  # Of an ErrorLayer around the app.
        request.META[SERVED] = served = outer or Served(self.hooks.id_for(request))
        request.META[REQUEST_ID] = served.request_id

    def process_exception(self, request: Any, exception: Exception) -> Any:
        if isinstance(exception, _OWN):
            request.META[_RAISED] = exception
        elif refusal := request.META[SERVED].refusal(exception, self.hooks):
            return self._answer(request, HttpResponse(), refusal, exception)
        return None

    def process_response(self, request: Any, response: Any) -> Any:
        served, raised = request.META[SERVED], request.META.get(_RAISED)
        status = response.status_code
        response["X-Request-ID"] = served.request_id
        if status < 400 or served.answered or response.streaming:
            return response
        if raised and not isinstance(raised, _OWN):
            return self._answer(request, response, served.refusal(raised, self.hooks), raised)
        is_unrouted = status == 404 and request.resolver_match is None
        is_djangos = raised or is_unrouted or isinstance(response, HttpResponseNotAllowed)
        if is_djangos and (refusal := error_for_status(status)):
            return self._answer(request, response, refusal, raised)
        return response

    def _answer(
        self, request: Any, response: Any, refusal: CatalogError | None, raised: Exception | None
    ) -> Any:
        """The response is changed in place, so that it keeps its cookies."""
        route = f"/{request.resolver_match.route}" if request.resolver_match else ""
        operation = f"{request.method} {route}".strip()
        answer = request.META[SERVED].answer(refusal, raised, operation, self.hooks)
        response.headers = type(response.headers)(answer.over(response.items()))
        response.status_code, response.content = answer.status, answer.content
        return response


def _note_crash(request: Any = None, **_: object) -> None:
    """Django sends this as it handles an exception, be it a view's or a middleware's."""
    if request is not None:
        request.META[_RAISED] = sys.exc_info()[1]
