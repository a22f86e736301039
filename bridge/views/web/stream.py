"""Hands the newest frame to each viewer, at that viewer's own pace."""

import asyncio
from contextlib import suppress

from aiohttp import WSCloseCode, WSMsgType, web

MAX_VIEWERS = 32
FRAMES_PER_PING = 5
SILENT_VIEWER_S = 20.0
FRESH_FRAME_WAIT_S = 1.0
MAX_INCOMING_BYTES = 1024


class Stream:
    def __init__(self) -> None:
        self._frame = ""
        self._published = asyncio.Event()
        self._viewers = 0

    def publish(self, frame: str) -> None:
        self._frame = frame
        self._published.set()
        self._published.clear()

    async def _next_frame(self) -> str:
        """Waits for a new frame. An old one is never reused, so a stalled daemon does not look alive."""
        await self._published.wait()
        return self._frame

    async def answer(self, request: web.Request) -> web.StreamResponse:
        """Streams frames to a WebSocket, or answers a plain request with one frame."""
        if self._viewers >= MAX_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"The limit is {MAX_VIEWERS} viewers. Close another one.")
        socket = web.WebSocketResponse(
            autoping=False, compress=False, max_msg_size=MAX_INCOMING_BYTES, timeout=1
        )
        if not socket.can_prepare(request):
            return await self._one_frame()
        self._viewers += 1
        try:
            await socket.prepare(request)
            await self._converse(socket)
        except* ConnectionError, TimeoutError:
            if request.transport:
                request.transport.abort()  # closing would wait for the viewer to read
        finally:
            self._viewers -= 1
        return socket

    async def _one_frame(self) -> web.Response:
        with suppress(TimeoutError):
            return web.json_response(text=await asyncio.wait_for(self._next_frame(), FRESH_FRAME_WAIT_S))
        raise web.HTTPGatewayTimeout(text="cabbridge has stalled.")

    async def _converse(self, socket: web.WebSocketResponse) -> None:
        caught_up = asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(self._send(socket, caught_up))
            async for message in socket:
                if message.type is WSMsgType.PONG:
                    caught_up.set()
                elif message.type is WSMsgType.PING:
                    await socket.pong(message.data)
                else:
                    await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=b"The stream is read-only.")
            sending.cancel()

    async def _send(self, socket: web.WebSocketResponse, caught_up: asyncio.Event) -> None:
        """Sends frames no faster than the viewer reads them, or network buffers would fill with old ones.

        Every WebSocket client answers a ping when it has read that far, so pings tell us when to hold back.
        """
        while True:
            async with asyncio.timeout(SILENT_VIEWER_S):
                caught_up.clear()
                await socket.ping()
                for _ in range(FRAMES_PER_PING):
                    await socket.send_str(await self._next_frame())
                await caught_up.wait()
