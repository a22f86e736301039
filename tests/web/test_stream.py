import asyncio

from aiohttp import web
from aiohttp.test_utils import TestClient as Client
from aiohttp.test_utils import TestServer as Server

from bridge.views.web import stream as streaming
from tests.rig import PATIENCE_S


def with_stream(check):
    async def run():
        stream, application = streaming.Stream(), web.Application()
        application.router.add_get("/", stream.answer)
        async with asyncio.timeout(PATIENCE_S), Client(Server(application)) as client:
            await check(stream, client)

    asyncio.run(run())


def test_a_silent_viewer_loses_its_place(monkeypatch):
    monkeypatch.setattr(streaming, "SILENT_VIEWER_S", 0.2)
    monkeypatch.setattr(streaming, "MAX_VIEWERS", 1)

    async def check(stream, client):
        async def feed():
            while True:
                stream.publish("{}")
                await asyncio.sleep(0.001)

        feeding = asyncio.create_task(feed())
        await client.ws_connect("/", autoping=False)
        while (status := (await client.get("/")).status) == 503:
            await asyncio.sleep(0.01)
        feeding.cancel()
        assert status == 200

    with_stream(check)


def test_an_old_frame_is_never_passed_off_as_new(monkeypatch):
    monkeypatch.setattr(streaming, "FRESH_FRAME_WAIT_S", 0.01)

    async def check(stream, client):
        stream.publish("{}")
        assert (await client.get("/")).status == 504

    with_stream(check)
