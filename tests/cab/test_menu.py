"""The menu under a driver's fingers, on a fake clock. No daemon is there to load what it asks for."""

import random

import pytest
from msgspec.structs import replace

from bridge.frame import Lamp
from bridge.handles import USUAL_NOTCHES
from bridge.menus import Choice, Library, MenuSetup, Selection
from bridge.views.sheets import menu_hint
from tests.bench import SHIPPED, Bench, engine, profile
from tests.mascon import B4, DOWN, P1, P5, REVERSE, UP, MenuDriver, N, tap
from tests.rig import sealed

SELECTION = Selection("yamanote")
ARROWS = {"up": b"\x1b[A", "down": b"\x1b[B", "right": b"\x1b[C", "left": b"\x1b[D"}


class Seated(MenuDriver, Bench):
    def __init__(self, model="master-controller", opens_by_holding=True, functions=None):
        super().__init__(route="yamanote", awaits_driver=True, menu=MenuSetup(SELECTION, opens_by_holding))
        self.menu.library = Library(routes=(Choice("flat", "Flat"), Choice("yamanote", "Yamanote line")))
        self.model_name, shipped = model, profile(model)
        self.desk.connect(model, replace(shipped, functions=shipped.functions | (functions or {})))

    def send(self, data):
        self.desk.feed(self.model_name, data, self.time_s)

    def type(self, *keys):
        for key in keys:
            self.send(ARROWS.get(key) or key.encode())
            self.run(0.2)


def under_way(**more):
    cab = Seated(**more)
    cab.send(N + P5)
    assert cab.run(3).speed_kmh > 0
    return cab


def test_a_tap_still_pauses_and_a_long_press_opens_the_menu():
    cab = under_way()
    assert menu_hint(cab.frame()) == "Menu: hold S"
    for is_paused in True, False:
        cab.send(DOWN["S"])
        cab.run(0.3)
        cab.send(UP["S"])
        assert (cab.run(2).menu, cab.paused) == (None, is_paused)
    before = cab.frame()
    cab.open_menu()
    assert menu_hint(cab.frame()) == "B next · C previous · A choose · S back"
    assert (cab.run(60).position_m, cab.frame().clock_s) == (before.position_m, before.clock_s)
    cab.send(tap("S"))
    assert cab.run(1).speed_kmh > before.speed_kmh


def test_the_menu_s_buttons_do_not_reach_the_train():
    cab = Seated()
    cab.send(N + B4)
    cab.open_menu()
    cab.send(DOWN["B"] + DOWN["C"])
    assert cab.tick().lamps & (Lamp.HORN | Lamp.DOORS_CLOSED) == Lamp.DOORS_CLOSED
    cab.send(tap("S"))
    assert (cab.tick().menu, cab.frame().lamps & Lamp.HORN, cab.desk.held()) == (None, 0, set())
    cab.send(UP["B"])
    cab.tick()
    cab.send(DOWN["B"])
    assert cab.tick().lamps & Lamp.HORN


@pytest.mark.parametrize("button", "SABC")
def test_no_one_button_ends_a_run_however_it_is_pressed(button):
    cab, rng = under_way(), random.Random(1)
    cab.open_menu()
    cab.send(tap("B"))  # the cursor is on "Retry"
    for _ in range(40):
        cab.send(DOWN[button])
        cab.run(rng.choice([0, 0.1, 1.5]))
        cab.send(UP[button])
        assert cab.menu.request is None


def test_ending_a_run_takes_a_yes_unless_nothing_would_be_lost():
    cab = under_way()
    cab.open_menu()
    cab.choose("route", "Flat")
    assert (cab.menu.page, cab.menu.request) == ("confirm", None)
    cab.choose("yes")
    assert cab.menu.request.selection == Selection("flat")
    cab.choose("cancel")
    assert (cab.menu.page, cab.menu.request) == ("route", None)

    cab = Seated()
    cab.open_menu()
    cab.choose("station", "Tokyo")
    assert cab.source.timetable.station_name(cab.menu.request.station) == "Tokyo"


def test_a_restart_button_has_to_be_held():
    cab = under_way(functions={"C": "restart"})
    cab.send(tap("C"))
    assert (menu_hint(cab.run(2)), cab.menu.request) == ("To restart, hold C", None)
    cab.send(DOWN["C"])
    cab.run(1.1)
    assert cab.menu.request.action == "restart"


def test_a_new_run_starts_braked_and_the_handles_stay_where_they_are():
    cab = under_way()
    cab.send(N + REVERSE)
    cab.start(engine("express", "hokuhoku", awaits_driver=True), SELECTION)
    start = cab.tick()
    assert (start.brake, start.reverser) == (start.train.notches.brake, -1)
    assert (cab.run(5).clock_s, cab.desk.handles()[:3]) == (start.clock_s, (0, 0, -1))
    cab.send(P1)
    assert cab.run(5).speed_kmh < 0


def test_the_clock_waits_for_a_move_and_a_first_report_is_none():
    cab = Seated("levers")
    for brake, clock_s in (800, 36000), (200, pytest.approx(36002, abs=0.2)):
        for _ in range(20):
            cab.send(sealed(f"L,0,{brake},,0"))
            cab.run(0.1)
        assert cab.frame().clock_s == clock_s
        assert (cab.says.notice == "The clock starts when you move a handle") == (brake == 800)


@pytest.mark.parametrize("who", ["autodrive", "script"])
def test_the_clock_does_not_wait_for_a_computer(who):
    cab = Bench(route="yamanote", awaits_driver=True, autodrive=who == "autodrive")
    if who == "script":
        cab.hold(0, 8)
    assert cab.run(1).clock_s == 36001


def test_the_keyboard_s_arrows_work_the_menu_and_move_no_handle():
    cab = Seated("keyboard")
    cab.type("up", "up", "v", "o")
    assert menu_hint(cab.frame()) == "↓ next · ↑ previous · enter choose · ← back"
    cab.send(ARROWS["down"] * 3)  # in one read, as over a slow link
    assert cab.frame().menu.cursor == 3
    cab.type("up", "down", "m", "z", "f", "\r", "left", "o")
    assert (cab.frame().menu, cab.desk.handles()[:3]) == (None, (0, 6, 0))
    cab.type("o", "/")
    assert cab.desk.handles().brake == 9


def test_a_pad_s_button_that_closes_the_menu_steps_nothing_while_it_stays_down():
    cab = Seated("gamepad")
    for report, seconds in (b"key305", 0), (b"", 0), (b"key315", 1.1), (b"", 0.1), (b"key305", 2), (b"", 0.1):
        cab.send(report)
        cab.run(seconds)
    assert (cab.frame().menu, cab.desk.handles().brake) == (None, 7)
    cab.send(b"key305")
    assert cab.desk.handles().brake == 6


def test_a_board_with_one_menu_switch_can_do_everything():
    cab = Seated("levers")

    def switch(is_down, seconds):
        for _ in range(round(seconds * 10)):
            cab.send(sealed("M,0,800,,0,0,0,0" + ",menu" * is_down))
            cab.run(0.1)

    for seconds in 0, 0.1, 0.1, 0.1:
        switch(True, seconds)
        switch(False, 0.1)
    assert menu_hint(cab.frame()) == "Tap the menu switch: next · Hold it: choose"
    switch(True, 1.2)
    assert cab.menu.request.action == "restart"


@pytest.mark.parametrize("model", [name for name, each in SHIPPED.profiles.items() if each.functions])
def test_every_controller_can_change_the_route_with_the_buttons_that_the_screens_name(model):
    cab = Seated(model)
    decoder = cab.desk.seats[model].decoder

    def read(report, now_s):
        decoder.handles = decoder.handles._replace(buttons=tuple(report.decode().split()))
        return True

    decoder.split, decoder.read, decoder.wait = lambda data: [data], read, lambda now_s: None

    def press(button, seconds=0.1):
        for report in [button.encode()] * round(seconds * 10) + [b""]:
            cab.send(report)
            cab.run(0.1)

    press("")
    if model == "levers":  # it offers only the switches that it has shown
        press("BUTTON0"), press("BUTTON2"), press("BUTTON3")
    keys = cab.frame().menu_keys
    press(keys.opener, keys.hold_s + 0.1)
    for button in [keys.next[-1]] * 3 + [keys.choose[-1]] + [keys.next[0]] * 2 + [keys.choose[0]]:
        press(button)
    assert cab.menu.request.selection.route == "flat"


def emulating(**more):
    cab = under_way(**more)
    cab.is_emulating = True
    cab.desk.connect("master-controller", profile("master-controller"))
    cab.send(N + DOWN["S"])
    return cab


def test_an_emulated_game_gets_a_long_press_and_nothing_of_the_menu():
    cab = emulating()
    assert (cab.run(2.9).menu, cab.desk.held()) == (None, {"pause"})
    assert cab.run(0.2).menu
    cab.send(DOWN["B"])
    assert (cab.desk.held(), cab.desk.demand(cab.notches)[:2]) == (set(), (0, 0))
    assert "autodrive" not in [row.kind for row in cab.frame().menu.rows]


@pytest.mark.parametrize(("move", "seconds"), [(B4, 0.1), (b"", 20)])
def test_an_emulated_game_s_player_gets_out_by_driving_on_or_by_waiting(move, seconds):
    cab = emulating()
    assert cab.run(4).menu
    cab.send(UP["S"] + move)
    assert cab.run(seconds).menu is None


def test_another_train_changes_nothing_that_an_emulated_game_gets():
    cab = Seated("keyboard")
    cab.is_emulating = True
    cab.type(*"mzz")
    cab.start(engine("shinkansen", awaits_driver=True), SELECTION)
    assert (cab.run(1).power, cab.frame().brake) == (0, cab.notches.brake)
    assert cab.desk.demand(USUAL_NOTCHES)[:2] == (2, 0)
    cab.type(*"zzz")
    assert (cab.frame().power, cab.desk.demand(USUAL_NOTCHES).power) == (13, 5)


def test_with_no_screen_every_long_press_is_the_emulated_game_s():
    cab = emulating(opens_by_holding=False)
    assert (cab.run(10).menu, cab.desk.held(), menu_hint(cab.frame())) == (None, {"pause"}, "")
