"""From a controller's bytes to the game, through the real engine, on a fake clock and a fake device."""

import logging
import random

import pytest

from bridge.cab.cab import Cab
from bridge.config import Config, load_scenario
from bridge.controllers.catalogue import Catalogue
from bridge.daemon import emulation_output
from bridge.emulation.loading import load_emulator
from bridge.errors import UserError
from bridge.frame import Lamp
from bridge.links import gadget_files
from bridge.simulation.engine import Engine
from tests.emulation.games import BINDINGS, Game, keys_down


class Rig:
    """It stands in for the clock, the kernel and the host.

    As in a real gadget, two reports can wait for a host that is not `reading`.
    """

    def __init__(self, monkeypatch, name, **config):
        self.now_s, self.down, self.closed = 0.0, set(), False
        self.reading, self.waiting = True, []
        self.game = Game(name) if name in BINDINGS else None
        self.ticks_to_settle = 1200 if name == "tsw" else 300
        monkeypatch.setattr(emulation_output, "time", self)
        monkeypatch.setattr(emulation_output, "open_outlet", lambda *_, gadget: self)
        config = Config(**{"route": "flat", "emulate": name} | config)
        self.cab = Cab(Engine(load_scenario(config)))
        self.output = emulation_output.EmulationOutput(config, self.cab)
        self.cab.desk.on_change = self.output.follow
        self.cab.desk.connect("board", Catalogue(with_users=False).get("bids"))

    def monotonic(self):
        return self.now_s

    def sleep(self, seconds):
        self.now_s += seconds

    def send(self, report, answer):
        self.answer = answer
        if not self.reading and len(self.waiting) == 2:
            return False
        self.waiting.append(report)
        while self.reading and self.waiting:
            self.report = self.waiting.pop(0)
            if self.game:
                before, self.down = self.down, keys_down(self.report)
                for key in self.down - before:
                    self.game.press(key)
        return True

    def close(self):
        self.closed = True

    def drive(self, *requests, ticks=None):
        for request in requests:
            self.cab.desk.feed("board", f"{request}\n".encode(), self.cab.time_s)
        for _ in range(self.ticks_to_settle if ticks is None else ticks):
            self.sleep(1 / 60)
            self.cab.step()
            self.output.show(self.cab.frame())


@pytest.mark.parametrize("ending", ["exit", "unplug"])
@pytest.mark.parametrize("name", BINDINGS)
def test_the_game_ends_with_power_off_the_brake_on_and_no_key_down(monkeypatch, name, ending):
    rig = Rig(monkeypatch, name)
    rig.drive("TRS0", "TRRR", "TRS4")
    assert rig.game.handles == (6 if rig.game.top_power == 8 else 4, 0, -1)
    rig.drive("TRKP0", "TRS5", ticks=1)
    assert len(rig.down) == 2
    if ending == "exit":
        rig.output.close()
        assert rig.closed
    else:
        rig.cab.desk.disconnect("board", "unplugged")
        rig.drive()
    assert (rig.game.handles, rig.down) == ((0, 9, -1), set())


def test_a_button_whose_press_is_stretched_is_let_go_at_the_exit(monkeypatch, tmp_path):
    (preset := tmp_path / "slow.toml").write_text('like = "dgoc-44u"\nhold_ms = 400')
    rig = Rig(monkeypatch, str(preset))
    rig.drive("TRS0", "TRS5", "TRKP0", ticks=1)
    assert rig.report.hex(" ") == "79 00 00 01 00 00"
    rig.output.close()
    assert rig.report.hex(" ") == "b9 81 00 00 00 00"


def test_a_run_that_never_started_types_nothing(monkeypatch):
    rig = Rig(monkeypatch, "jrets")
    rig.game.brake = 0
    rig.output.close()
    assert (rig.game.brake, rig.closed) == (0, True)


def test_the_resync_button(monkeypatch):
    rig = Rig(monkeypatch, "bve")
    rig.drive("TRS0", "TRS2")
    rig.game = Game("bve")
    rig.drive("TRKP13", "TRKR13")
    assert rig.game.handles == (2, 0, 1)


def test_axes_move_at_once_but_only_after_the_start_interlock(monkeypatch):
    rig = Rig(monkeypatch, "zuiki")
    codes = []
    for request in "TRS3", "TRS0", "TRS3":
        rig.drive(request, ticks=0)
        codes.append(rig.report[4])
    assert codes == [0x05, 0x80, 0xCE]


def test_our_own_trains_atc_does_not_reach_the_game(monkeypatch):
    rig = Rig(monkeypatch, "zuiki", route="yamanote")
    rig.drive("TRS0", "TRS5")
    while not rig.cab.frame().lamps & Lamp.ATC_BRAKE:
        assert rig.cab.time_s < 120
        rig.drive(ticks=1)
    rig.drive(ticks=2)
    assert (rig.cab.source.demand.power, rig.report[4]) == (0, 0xFF)


def test_our_own_trains_emergency_does_not_reach_the_game(monkeypatch):
    rig = Rig(monkeypatch, "zuiki")
    rig.drive("TRS0", "TRS5", ticks=1)
    monkeypatch.setattr(Engine, "forces_emergency", True)
    rig.drive(ticks=2)
    assert rig.report[4] == 0xFF


@pytest.mark.parametrize("name", ["bve", "jrets", "openbve-one-handle", "openrails"])
def test_keys_end_on_the_newest_notch_whenever_the_host_stops_and_whatever_it_loses(monkeypatch, name):
    rig, chance = Rig(monkeypatch, name), random.Random(name)
    rig.drive("TRS0")
    for _ in range(25):
        rig.drive(f"TRS{chance.randint(-8, 5)}", ticks=chance.randint(1, 20))
        rig.reading = False
        rig.drive(f"TRS{chance.randint(-8, 5)}", ticks=chance.randint(10, 20))
        if chance.random() < 0.5:
            rig.waiting.clear()  # a replug
        rig.reading = True
        rig.drive(f"TRS-{(brake := chance.randint(1, 8))}")
        assert (rig.game.handles, rig.down) == ((0, brake, 1), set())


def test_a_host_that_slept_while_no_key_was_typed_is_not_taken_through_emergency(monkeypatch):
    rig = Rig(monkeypatch, "bve")
    rig.drive("TRS0", "TRS-2")
    rig.reading = False
    rig.drive(ticks=3)
    rig.drive("TRS-4")
    rig.reading, typed = True, []
    rig.game.press = typed.append
    rig.drive(ticks=30)
    assert typed == []  # the host needs a moment to open its keyboard
    rig.drive()
    assert typed == ["DOT", "DOT"]


def test_an_absent_host_is_logged_once_and_holds_up_the_exit_for_a_second_at_most(monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    rig = Rig(monkeypatch, "tsw")
    for rig.reading in False, True, False, True:
        rig.drive(ticks=200)
    assert [line.split(" is reading")[0] for line in caplog.messages] == ["No host", "The host"] * 2
    rig.reading, before_s = False, rig.now_s
    rig.output.close()
    assert rig.closed
    assert rig.now_s - before_s == pytest.approx(1, abs=0.1)


def test_a_host_that_reads_in_fits_cannot_prevent_the_exit(monkeypatch):
    rig = Rig(monkeypatch, "bve")
    rig.drive(ticks=1)
    rig.send = lambda report, answer: rig.now_s % 0.5 < 0.1
    rig.output.close()
    assert rig.now_s == pytest.approx(30, abs=0.1)


def test_the_answer_to_a_request_has_the_brake_but_never_power_or_a_button(monkeypatch):
    rig = Rig(monkeypatch, "dgoc-44u")
    rig.drive("TRP0", "TRB0", "TRP5", "TRB2", "TRKP0", ticks=1)
    assert (rig.report.hex(" "), rig.answer.hex(" ")) == ("94 00 00 01 00 00", "94 81 00 00 00 00")


def test_a_gadget_needs_a_preset(monkeypatch):
    with pytest.raises(UserError, match="as in --emulate zuiki"):
        Rig(monkeypatch, None, gadget=True)


def test_a_machine_with_no_device_port_is_told_so_before_any_setup(monkeypatch, tmp_path):
    for name in "FOLDER", "PORTS":
        monkeypatch.setattr(gadget_files, name, tmp_path / "missing")
    config = Config(route="flat", emulate="zuiki", gadget=True)
    with pytest.raises(UserError, match=r"not built.*\n.*has no USB device port"):
        emulation_output.EmulationOutput(config, Cab(Engine(load_scenario(config))))


@pytest.mark.parametrize(
    ("preset", "linux", "is_refused"),
    [("dgoc-44u", "6.6.51+rpt-rpi-v8", True), ("dgoc-44u", "6.12-rc1", False), ("zuiki", "6.6.51", False)],
)
def test_an_old_kernel_may_not_be_a_gadget_whose_zeros_are_power(
    monkeypatch, tmp_path, preset, linux, is_refused
):
    monkeypatch.setattr(gadget_files, "FOLDER", tmp_path / "missing")
    monkeypatch.setattr(gadget_files, "release", lambda: linux)
    obstacles = gadget_files.obstacles(load_emulator(preset).shape)
    assert any("Update Linux" in each for each in obstacles) == is_refused
