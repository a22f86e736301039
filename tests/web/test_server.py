import json
import os
import re
import signal
import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest.mock import Mock

import pytest
from msgspec.structs import replace

from bridge.daemon import web_output
from bridge.daemon.web_output import split_address
from bridge.frame import LAMP_BITS, CabFrame, Call, Couplers, Lamp, Marker, TrainInfo
from bridge.views.web.access import refusal
from tests.rig import cabbridge, wait_for
from tests.web.rig import CLOSE, PING, PONG, TEXT, Viewer, ask, panel, resident_kb, server_pid
from tests.web.scenes import standing

MANUAL = Path(__file__).parents[2] / "docs" / "web.md"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        with panel("--route", "climb") as process:
            yield process


def test_a_bare_port_listens_on_loopback_alone(running):
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [each[1] for each in sockets if each[3] == "0A" and each[1].endswith(f":{running.port:04X}")]
    assert listening == [f"0100007F:{running.port:04X}"]


@pytest.mark.parametrize(
    ("address", "parts"),
    [("0.0.0.0:80", ("0.0.0.0", 80)), ("[::1]:8080", ("::1", 8080)), ("cab.lan:1", ("cab.lan", 1))],
)
def test_an_address_may_name_its_host(address, parts):
    assert split_address(address) == parts


@pytest.mark.parametrize("address", ["", "http", "65536", ":8080", "::1:8080", "localhost:", "a..b:8080"])
def test_a_bad_address_stops_the_start(address):
    result = cabbridge("run", "--web", address, "--duration", 1)
    assert result.returncode == 1
    assert re.fullmatch(rf"cabbridge: --web {re.escape(address)}: .*0\.0\.0\.0.*\n", result.stderr)


def test_a_busy_port_stops_the_start(running):
    result = cabbridge("run", "--web", running.port, "--duration", 1)
    assert result.returncode == 1
    assert f"--web {running.port}: Address already in use. Stop the program" in result.stderr


def test_the_manual_names_every_field_and_lamp(running):
    names = list(json.loads(ask(running.port, "/frames").text))
    assert names == [
        *CabFrame.__struct_fields__,
        "notice",
        "cue",
        "report",
        "cut_power",
        "guide",
        "sheet",
        "menu_hint",
    ]
    names += [name for kind in (TrainInfo, Call, Marker, Couplers) for name in kind.__struct_fields__]
    manual = MANUAL.read_text()
    assert [name for name in names if f"`{name}`" not in manual] == []
    assert [name for name, bit in LAMP_BITS.items() if f"| {bit} | `{name}` |" not in manual] == []


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({}, True),
        ({"Host": "localhost:8080", "Origin": "http://localhost:8080"}, True),
        ({"Origin": "http://localhost:8000"}, True),
        ({"Origin": "https://example.com"}, False),
        ({"Origin": "http://localhost.example.com"}, False),
        ({"Origin": "http://203.0.113.5"}, False),
        ({"Origin": "null"}, False),
        ({"Origin": "http://["}, False),
        ({"Host": "example.com:8080", "Origin": "http://example.com:8080"}, False),
        ({"Host": "127.0.0.1.example.com"}, False),
    ],
)
def test_other_websites_are_refused(running, headers, allowed):
    with Viewer(running.port, **headers) as viewer:
        assert viewer.status == (101 if allowed else 403)
    response = ask(running.port, "/frames", **headers)
    assert response.status == (200 if allowed else 403)
    assert response.getheader("Access-Control-Allow-Origin") == (headers.get("Origin") if allowed else None)


def test_a_tablet_may_use_the_computers_address_or_name():
    names = ["0.0.0.0", "Cab", "Cab.local"]
    assert refusal("192.168.1.9:8080", "http://192.168.1.9:8080", names) is None
    assert refusal("cab.local:8080", "http://cab.local:8000", names) is None
    assert "IP address" in refusal("cab.example.com:8080", None, names)


def test_it_is_read_only_and_serves_only_its_own_files(running):
    assert ask(running.port, "/frames", "POST").status == 405
    assert ask(running.port, "/static/panel.js").status == 200
    assert ask(running.port, "/static/../server.py").status in (403, 404)
    with Viewer(running.port) as viewer:
        viewer.send(TEXT, b'{"power": 5}')
        while (message := viewer.message())[0] != CLOSE:
            pass
        assert message[1] == (1008).to_bytes(2) + b"The stream is read-only."


def test_a_viewers_ping_is_answered(running):
    with Viewer(running.port) as viewer:
        viewer.send(PING, b"hello")
        while (message := viewer.message())[0] != PONG:
            pass
        assert message[1] == b"hello"


def test_a_garbled_request_is_not_logged(running):
    with socket.create_connection(("127.0.0.1", running.port)) as connection:
        connection.sendall(b"GET / HTTP/9\r\nno header\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    assert ask(running.port, "/").status == 200
    assert "Traceback" not in running.log


def test_a_slow_viewer_skips_to_the_newest_frame(running):
    with Viewer(running.port) as slow, Viewer(running.port) as quick:
        newest = [quick.frame()["tick"] for _ in range(30)][-1]
        ticks = [slow.frame()["tick"] for _ in range(6)]
    assert ticks[5] > newest


def test_twenty_viewers_and_one_that_never_reads_take_no_more_memory(running):
    pids = running.pid, server_pid(running.pid)
    with ExitStack() as stack:
        deaf, *readers = (stack.enter_context(Viewer(running.port)) for _ in range(20))

        def read(count):
            for _ in range(count):
                ticks = [reader.frame()["tick"] for reader in readers]
            return min(ticks)

        first_tick, before_kb = read(20), [resident_kb(pid) for pid in pids]
        assert read(90) >= first_tick + 180
        # The 1,800 frames since then would fill over 2 MB.
        assert all(resident_kb(pid) - kb < 512 for pid, kb in zip(pids, before_kb, strict=True))
        assert deaf.socket.recv(1 << 20).count(b'"tick"') == 5


def test_viewers_past_the_limit_are_refused_until_one_leaves():
    with panel() as process, ExitStack() as stack:
        viewers = [stack.enter_context(Viewer(process.port)) for _ in range(33)]
        assert [viewer.status for viewer in viewers] == [101] * 32 + [503]
        assert "The limit is 32 viewers" in ask(process.port, "/frames").text
        viewers[0].socket.close()
        wait_for(lambda: stack.enter_context(Viewer(process.port)).status == 101)


def test_connections_past_the_limit_are_closed():
    """Idle connections time out after a few seconds, so a slow machine may need more than the limit."""
    with panel() as process, ExitStack() as stack:
        served = 0
        with suppress(ConnectionError):
            while served < 900:  # WebSockets would meet their own limit first
                idle = stack.enter_context(socket.create_connection(("127.0.0.1", process.port)))
                idle.sendall(b"HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n")
                if b" 200 " not in idle.recv(1000):
                    break
                served += 1
        assert 256 <= served < 900


def test_the_train_outlives_the_server_and_says_so():
    with panel() as process:
        os.kill(server_pid(process.pid), signal.SIGKILL)
        process.wait_to_say("The cab panel's server has died")
        with pytest.raises(ConnectionRefusedError):
            ask(process.port, "/")
        assert process.poll() is None
    assert process.returncode == 0


def test_the_server_does_not_outlive_a_killed_daemon():
    with panel() as process, Viewer(process.port) as viewer:
        viewer.frame()
        process.kill()
        with pytest.raises((EOFError, ConnectionError)):
            while True:
                viewer.frame()

        def port_is_free():
            with suppress(OSError), socket.create_server(("127.0.0.1", process.port)):
                return True

        wait_for(port_is_free)


def test_a_horn_of_one_tick_is_sent_even_if_its_frame_is_not(monkeypatch):
    monkeypatch.setattr(web_output, "ViewProcess", process := Mock())
    output = web_output.WebOutput("0")
    for tick in range(1, 5):
        output.show(replace(standing(), tick=tick, lamps=Lamp.HORN * (tick == 1)))
    _names, *frames = (call.args[0] for call in process.return_value.send.call_args_list)
    assert [(frame["tick"], frame["lamps"]) for frame in frames] == [(2, Lamp.HORN), (4, 0)]
