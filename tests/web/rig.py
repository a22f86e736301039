"""The real daemon with its panel, and a viewer that reads only when told to."""

import json
import re
import socket
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from tests.rig import PATIENCE_S, Board, daemon

TEXT, CLOSE, PING, PONG = 1, 8, 9, 10  # RFC 6455, section 5.2


@contextmanager
def panel(*words, web=0):
    """The daemon, with its `url`, its `port` and the `mascon` that drives it."""
    with (
        Board() as mascon,
        daemon("run", "--web", web, "--controller", f"master-controller:{mascon.path}", *words) as process,
    ):
        process.wait_to_say("The cab panel is at")
        process.url, port = re.search(r"(http://\S+:(\d+)/)", process.log).group(1, 2)
        process.port, process.mascon = int(port), mascon
        yield process


def server_pid(daemon_pid):
    children = Path(f"/proc/{daemon_pid}/task/{daemon_pid}/children").read_text().split()
    (server,) = (pid for pid in children if b"bridge.views.web" in Path(f"/proc/{pid}/cmdline").read_bytes())
    return int(server)


def resident_kb(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def ask(port, path, method="GET", **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


class Viewer:
    """A WebSocket client with no buffer or thread of its own, as a library's would have."""

    def __init__(self, port, **headers):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE_S)
        headers = {
            "Host": f"127.0.0.1:{port}",
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": 13,
            "Sec-WebSocket-Key": "A" * 22 + "==",
        } | headers
        lines = ["GET /frames HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        self.socket.sendall("\r\n".join(lines).encode())
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            head += self._read(1)
        self.status = int(head.split()[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def _read(self, count):
        data = b""
        while len(data) < count:
            if not (more := self.socket.recv(count - len(data))):
                raise EOFError
            data += more
        return data

    def send(self, opcode, payload=b""):
        self.socket.sendall(bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def message(self):
        first, length = self._read(2)
        if length == 126:
            length = int.from_bytes(self._read(2))
        return first & 15, self._read(length)

    def frame(self):
        while (message := self.message())[0] == PING:
            self.send(PONG, message[1])
        assert message[0] == TEXT
        return json.loads(message[1])
