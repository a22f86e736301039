"""From a controller's bytes to the game, through the real engine, on a fake clock and a fake device."""

import pytest

from bridge.cab.cab import Cab
from bridge.config import Config, load_scenario
from bridge.controllers.catalogue import Catalogue
from bridge.daemon import emulation_output
from bridge.frame import Lamp
from bridge.simulation.engine import Engine
from tests.emulation.games import BINDINGS, Game


class Rig:
    """It stands in for both the clock and the kernel."""

    def __init__(self, monkeypatch, name, **config):
        self.now_s, self.state, self.closed = 0.0, {}, False
        self.game = Game(name) if name in BINDINGS else None
        monkeypatch.setattr(emulation_output, "time", self)
        monkeypatch.setattr(emulation_output, "VirtualDevice", lambda *_: self)
        config = Config(**{"route": "flat", "emulate": name} | config)
        self.cab = Cab(Engine(load_scenario(config)))
        self.output = emulation_output.EmulationOutput(config, self.cab)
        self.cab.desk.on_change = self.output.follow
        self.cab.desk.connect("board", Catalogue(with_users=False).get("bids"))

    def monotonic(self):
        return self.now_s

    def sleep(self, seconds):
        self.now_s += seconds

    def set(self, state):
        for key in state.keys() - self.state.keys() if self.game else ():
            self.game.press(key)
        self.state = state

    def release_keys(self):
        pass

    def close(self):
        self.closed = True

    def drive(self, *requests, ticks=240):
        for request in requests:
            self.cab.desk.feed("board", f"{request}\n".encode(), self.cab.time_s)
        for _ in range(ticks):
            self.sleep(1 / 60)
            self.cab.step()
            self.output.show(self.cab.frame())


@pytest.mark.parametrize("ending", ["exit", "unplug"])
@pytest.mark.parametrize("name", BINDINGS)
def test_the_game_ends_with_power_off_the_brake_on_and_no_key_down(monkeypatch, name, ending):
    rig = Rig(monkeypatch, name)
    rig.drive("TRS0", "TRRR", "TRS4")
    assert rig.game.handles == (4, 0, -1)
    rig.drive("TRKP0", "TRS5", ticks=1)
    assert len(rig.state) == 2
    if ending == "exit":
        rig.output.close()
        assert rig.closed
    else:
        rig.cab.desk.disconnect("board", "unplugged")
        rig.drive()
    assert (rig.game.handles, rig.state) == ((0, 9, -1), {})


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
        codes.append(rig.state["ABS_Y"])
    assert codes == [0x05, 0x80, 0xCE]


def test_our_own_trains_atc_does_not_reach_the_game(monkeypatch):
    rig = Rig(monkeypatch, "zuiki", route="yamanote")
    rig.drive("TRS0", "TRS5")
    while not rig.cab.frame().lamps & Lamp.ATC_BRAKE:
        assert rig.cab.time_s < 120
        rig.drive(ticks=1)
    rig.drive(ticks=2)
    assert (rig.cab.source.demand.power, rig.state["ABS_Y"]) == (0, 0xFF)
