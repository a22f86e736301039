"""The OpenBVE plug-in, built by the line that users are given, and run in Mono against the daemon."""

import shutil
import socket
import subprocess
from itertools import takewhile
from pathlib import Path

import pytest

from tests.rig import Board, cabbridge, daemon

HERE = Path(__file__).parent


def test_an_edited_copy_is_not_replaced_unasked(tmp_path):
    (copy := tmp_path / "CabBridge.cs").write_text("mine")
    assert "--overwrite" in cabbridge("plugin", tmp_path).stderr
    assert copy.read_text() == "mine"
    assert "csc.exe" in cabbridge("plugin", tmp_path, "--overwrite").stdout
    assert "listen = 127.0.0.1:47210" in copy.read_text()


@pytest.mark.tools
@pytest.mark.skipif(
    not shutil.which("mcs"), reason="apt install mono-mcs libmono-system-windows-forms4.0-cil"
)
def test_it_drives_pauses_and_brakes_when_the_daemon_is_killed(tmp_path):
    def mcs(*words):
        subprocess.run(["mcs", *map(str, words)], cwd=tmp_path, check=True)

    (line,) = (
        each for each in cabbridge("plugin", tmp_path).stdout.splitlines() if each.startswith("  mcs ")
    )
    (plugins := tmp_path / "Data" / "InputDevicePlugins").mkdir(parents=True)
    mcs("-t:library", "-r:System.Windows.Forms.dll", "-out:OpenBveApi.dll", HERE / "OpenBveApi.cs")
    mcs(*line.split()[1:], "-langversion:5", "-warnaserror")  # Windows' own compiler stops at C# 5
    shutil.copy(plugins / "CabBridge.dll", tmp_path)
    mcs("-r:OpenBveApi.dll,CabBridge.dll", "-warn:0", "-out:OpenBve.exe", HERE / "OpenBveStandIn.cs")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as spare:
        spare.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    (tmp_path / "CabBridge.cfg").write_text(f"\ufeff# mine\r\nListen = {address} \r\n")

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    command = ["timeout", "100", "mono", tmp_path / "OpenBve.exe", tmp_path]
    with subprocess.Popen(command, **pipes) as game, Board() as mascon, Board() as dash:
        assert game.stdout.readline() == "loaded\n"
        words = "--game", f"openbve:{address}", "--controller", f"master-controller:{mascon.path}"
        with daemon("run", *words, "--display", dash.path) as run:
            run.wait_to_say("has no train yet")
            run.wait_to_say("connected", 2)
            dash.greet()
            print("play", file=game.stdin)
            state = dash.state(lambda state: state["fault"] == 0)
            shown = [
                state[name] for name in ("speed", "limit", "brake", "stop_dm", "cylinder", "pipe", "current")
            ]
            assert shown == [112, 45, 8, 26775, 434, 118, None]
            assert state["lamps"] == 1 + 2

            mascon.send(b"TSB30\rTSA25\r")
            dash.state(lambda state: state["brake"] == 3)
            mascon.send(b"TSA95\r")
            dash.state(lambda state: (state["power"], state["brake"]) == (4, 0))
            print("pause", file=game.stdin)
            run.wait_to_say("OpenBVE is paused")
            print("play", file=game.stdin)
            run.kill()
        changes = list(takewhile(lambda line: line != "P0 B8\n", game.stdout))
        assert game.poll() is None, "the game ended without the emergency brake"
        assert changes[-1] == "P4 B0\n"
        assert changes.index("P0 B3\n") < changes.index("P0 B0\n")
