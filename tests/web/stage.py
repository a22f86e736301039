"""The panel's own files in a browser, with no daemon: a test hands it frames, and measures what it draws."""

import os
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from msgspec import json

from bridge.views.web.message import message
from bridge.views.web.server import STATIC

HERE = Path(__file__).parent
SCREENSHOTS = os.environ.get("CABBRIDGE_SCREENSHOTS")  # a folder, to get a picture of all that is measured
_STAND_INS = {
    "/": STATIC / "index.html",
    "/static/stream.js": HERE / "stage.js",
    "/tests/legibility.js": HERE / "legibility.js",
}


class _Files(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        path = path.partition("?")[0]
        return str(_STAND_INS.get(path) or STATIC / path.removeprefix("/static/"))

    def log_message(self, *_):
        pass


@contextmanager
def serving_files():
    """Gives the address of the page."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Files) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def as_sent(frame):
    return json.encode(message(frame)).decode()


class Stage:
    def __init__(self, page, url):
        self.page, self._url, self._query = page, url, ""

    def open(self, query=""):
        self._query = query
        self.page.goto(f"{self._url}?{query}")
        return self

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate("stage.settle()")

    def show(self, frame):
        self.page.evaluate("(sent) => stage.show(JSON.parse(sent))", as_sent(frame))

    def texts(self, selector="#panel"):
        """Each line of text in sight: its `text`, `px`, `left`, `top`, `right` and `bottom`."""
        return self.page.evaluate("(selector) => stage.texts(selector)", selector)

    def words(self, selector="#panel"):
        return [each["text"] for each in self.texts(selector)]

    def faults(self, name, selector="#panel", may_page=False):
        """The text that is cut, overlapped or too small. For an overlay, give its own selector."""
        name = "{} {width}x{height} {}".format(self._query, name, **self.page.viewport_size).strip()
        if SCREENSHOTS:
            self.page.screenshot(path=Path(SCREENSHOTS, f"{name}.png"), animations="disabled")
        found = self.page.evaluate("(given) => stage.faults(...given)", [selector, may_page])
        return [f"{name}: {fault}" for fault in found]
