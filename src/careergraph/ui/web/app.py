"""The explorer's server. It is read-only, answers only to the names it was given, and loads nothing from elsewhere."""

import socket
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from urllib.parse import urlsplit

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException

from careergraph import __version__
from careergraph.errors import CareerGraphError, Cure, InputError, Message
from careergraph.model.publishing.publish import published
from careergraph.model.record import Record
from careergraph.support import progress
from careergraph.ui.web import api, pages
from careergraph.ui.web.rendering import render, static_text

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    # Vega compiles its own expressions, which takes unsafe-eval. No user's text is ever part of one.
    "Content-Security-Policy": "default-src 'none'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


@cache
def _vega() -> str:
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed")


def make_app(record: Record, hosts: Sequence[str] = ()) -> FastAPI:
    record, allowed = published(record), {name.lower() for name in (*LOOPBACK_NAMES, *hosts)}
    app = FastAPI(title="careergraph", version=__version__, docs_url=None, redoc_url=None)
    app.include_router(api.routes(record))
    app.include_router(pages.routes(record), include_in_schema=False)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        # Another site can point its own name at this machine, and would then be let in by the browser.
        if _host_name(request.headers.get("host", "")) not in allowed:
            return PlainTextResponse("This server does not answer to that name. See --allow-host.", 400)
        response = await answer(request)
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def explain(request: Request, error: Exception) -> Response:
        status, message = 400, error.message if isinstance(error, CareerGraphError) else str(error)
        if isinstance(error, RequestValidationError):
            message = " ".join(f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors())
        elif isinstance(error, HTTPException):
            status, message = error.status_code, "There is no such page." if error.status_code == 404 else error.detail
        if request.url.path.startswith("/api/"):
            return JSONResponse({"error": Message(message).worded(api.OPTION_NAMES)}, status)
        return HTMLResponse(render("problem.html", record=record, message=message), status)

    for kind in (CareerGraphError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, explain)

    @app.get("/static/{name}.js", include_in_schema=False)
    def script(name: str) -> Response:
        if name not in ("vega", "explorer"):
            raise HTTPException(404)
        text = _vega() if name == "vega" else static_text("explorer.js")
        return Response(text, media_type="text/javascript", headers={"Cache-Control": "max-age=3600"})

    @app.get("/favicon.ico", include_in_schema=False)
    def no_icon() -> Response:
        return Response(status_code=204)

    @app.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        return HTMLResponse(render("api_docs.html", record=record, paths=app.openapi()["paths"]))

    return app


def _host_name(header: str) -> str | None:
    try:
        return None if "@" in header or "/" in header else urlsplit(f"//{header}").hostname
    except ValueError:
        return None


def serve(record: Record, host: str, port: int, allow_host: Sequence[str], open_browser: bool) -> None:
    import webbrowser

    is_ipv6, is_everywhere = ":" in host, host in ("0.0.0.0", "::")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port} ({error}).", Cure("Choose another with {}.", "port")
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = make_app(record, [*allow_host, *([] if is_everywhere else [host])])
        with progress.stage("Opening the model"):
            pages.warm_up(published(record))
        shown = "localhost" if is_everywhere else f"[{host}]" if is_ipv6 else host
        address = f"http://{shown}:{listener.getsockname()[1]}/"
        if host not in LOOPBACK_NAMES:
            progress.announce("Anyone who can reach this address can explore the model. There is no login.")
        progress.announce(f"The explorer is at {address} (Ctrl-C stops it)")
        if open_browser:
            webbrowser.open(address)
        _run_until_interrupted(app, listener)


def _run_until_interrupted(app: FastAPI, listener: socket.socket) -> None:
    """The server has a thread of its own, since a notebook's thread already runs an event loop."""
    import uvicorn

    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", server_header=False, limit_concurrency=500))
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(server.run, [listener])
        try:
            while not running.done():
                time.sleep(0.1)  # a lock, unlike a sleep, cannot be interrupted on Windows
            running.result()
        finally:
            server.should_exit = True
