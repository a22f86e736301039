"""Serves the static files and the stream, for as long as the daemon feeds it."""

import asyncio
import logging
import socket
from collections.abc import Collection
from pathlib import Path

from aiohttp import hdrs, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler
from msgspec import json

from bridge.views.feed import Feed
from bridge.views.web.access import refusal
from bridge.views.web.stream import Stream

STATIC = Path(__file__).with_name("static")
MAX_CONNECTIONS = 256
KEEP_ALIVE_S = 5
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; connect-src 'self' ws:",  # old Safari's 'self' lacks ws:
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # so that an upgrade never meets old scripts
}


def _application(stream: Stream, our_names: Collection[str]) -> web.Application:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        origin = request.headers.get(hdrs.ORIGIN)
        if why := refusal(request.headers.get(hdrs.HOST, ""), origin, our_names):
            raise web.HTTPForbidden(text=why)
        response = await handler(request)
        if not response.prepared:
            response.headers.update(HEADERS)
            if origin:
                response.headers[hdrs.ACCESS_CONTROL_ALLOW_ORIGIN] = origin
        return response

    async def panel(_: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    application = web.Application(middlewares=[guard])
    application.add_routes(
        [web.get("/", panel), web.get("/frames", stream.answer), web.static("/static", STATIC)]
    )
    return application


def _is_our_fault(record: logging.LogRecord) -> bool:
    """False for a garbled request, such as https:// in the address bar, so that it logs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))


class _HangUp(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


async def serve(feed: Feed, listener: socket.socket) -> None:
    if not (first_messages := feed.read()):
        return
    loop, stream, daemon_gone = asyncio.get_running_loop(), Stream(), asyncio.Event()

    def read_feed() -> None:
        if (messages := feed.read()) is None:
            loop.remove_reader(feed.descriptor)
            daemon_gone.set()
        elif messages:
            stream.publish(messages[-1].decode())

    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    application = _application(stream, json.decode(first_messages[0], type=list[str]))
    runner = web.AppRunner(application, access_log=None, keepalive_timeout=KEEP_ALIVE_S)
    await runner.setup()
    http = runner.server
    assert http
    loop.add_reader(feed.descriptor, read_feed)
    await loop.create_server(
        lambda: http() if len(http.connections) < MAX_CONNECTIONS else _HangUp(), sock=listener
    )
    await daemon_gone.wait()
