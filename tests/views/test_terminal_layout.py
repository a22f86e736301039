"""The terminal cab's text, drawn from a frame."""

from io import StringIO

from msgspec.structs import replace
from rich.console import Console

from bridge.holds import Mismatch, Traffic
from bridge.views.cab import draw_cab
from bridge.views.screen import DeviceState, Screen
from tests.bench import Bench, profile


def drawn(frame, devices=(), note=""):
    """The words that are in sight at 80 by 24, as one line."""
    console = Console(file=StringIO(), width=80, height=24)
    console.print(draw_cab(Screen(frame, list(devices), profile("keyboard").functions, note), console.size))
    return " ".join(" ".join(console.file.getvalue().splitlines()[:24]).replace("│", " ").split())


def test_every_port_s_remedy_is_in_sight_and_the_keys_make_way_for_them():
    frame = Bench("freight", "yard").tick()
    assert "Ctrl-C quit" in drawn(frame)
    ports = tuple(Mismatch(name, f"/dev/{name}", 19200, Traffic.NOISE, "") for name in "abc")
    devices = [DeviceState(name, True, "connected") for name in "abcd"]
    text = drawn(replace(frame, mismatches=ports), devices, "The last line")
    assert text.count("(cabbridge, BIDS) or @230400") == 3
    assert text.endswith("The last line")


def test_rolling_backward_does_not_look_like_going_forward():
    frame = Bench().tick()
    for speed_kmh, reverser, shown in (
        (-5, 1, "▼ BACK"),
        (-5, 0, "▼ BACK"),
        (-5, -1, "reverse"),
        (-0.05, 1, "forward"),
    ):
        assert f"{shown} Power" in drawn(replace(frame, speed_kmh=speed_kmh, reverser=reverser))
