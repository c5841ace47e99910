"""Puts the web application together, and turns failures into responses."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from daemons.api import Client
from daemons.errors import (
    BadInput,
    DaemonsError,
    DatabaseDown,
    Forbidden,
    NotFound,
    Refused,
    ReplyLost,
    TooMany,
)
from daemons.web import access, monitoring, pages, routes
from daemons.web.guards import HEADERS, LARGEST_REQUEST, Guard

_STATUSES = {
    NotFound: 404,
    BadInput: 400,
    Forbidden: 403,
    TooMany: 429,
    Refused: 409,
    DatabaseDown: 503,
    DaemonsError: 500,
}


def create_app(client: Client) -> FastAPI:
    # The interactive API pages would load their scripts from an outside host.
    app = FastAPI(
        title="graph-daemons",
        version=version("graph-daemons"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.client = client
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_REQUEST)
    app.middleware("http")(Guard(client.reviewers.web))
    for kind in (DaemonsError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.add_exception_handler(Exception, _apologise)
    app.include_router(access.router)
    app.include_router(routes.router)
    app.include_router(monitoring.router)
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"), "static")
    return app


def _apologise(request: Request, _: Exception) -> Response:
    """Runs outside the guard, so it sets the headers itself. The server goes on to log the error."""
    message = "this is a bug in graph-daemons. The output of `daemons serve` has the details"
    return _explain(request, HTTPException(500, message, HEADERS))


def _details(error: Exception) -> dict[str, str]:
    if not isinstance(error, DaemonsError):
        return {}
    return {"kind": type(error).__name__} | ({"field": error.field} if error.field else {})


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        faults = (
            f"{'.'.join(map(str, fault['loc'][1:])) or 'body'}: {fault['msg']}" for fault in error.errors()
        )
        status, message = 400, "; ".join(faults)
    else:
        status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
        message = str(error)
    message = message.encode(errors="replace").decode()
    if request.url.path.startswith("/api/"):
        response: Response = JSONResponse({"error": message} | _details(error), status)
    else:
        response = pages.error_page(request, status, message, in_doubt=isinstance(error, ReplyLost))
    response.headers.update(getattr(error, "headers", None) or {})
    return response
