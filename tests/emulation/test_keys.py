import random

import pytest

from bridge.emulation.emulator import Target
from bridge.emulation.loading import load_emulator
from tests.emulation.games import BINDINGS, Game, keys_down


class Typist:
    """A key preset typing at a game that looks at the keyboard 60 times a second."""

    def __init__(self, name, **start):
        self.keyboard, self.game = load_emulator(name), Game(name, **start)
        self.typed, self.seen, self.history = [], [], [set()]
        self.drops = self.ticks = 0
        self.refuses = lambda: False

    def hold(self, *target, ticks=None):
        """The keys typed in so many ticks, or until there are no more to type."""
        count = len(self.typed)
        for _ in range(ticks or 10_000):
            self.ticks += 1
            down = keys_down(self.keyboard.report(Target(*target), self.ticks / 60))
            if self.refuses():
                continue
            self.keyboard.sent()
            for key in down - self.history[-1]:
                self.typed.append(key)
                if self.drops:
                    self.drops -= 1
                else:
                    self.game.press(key)
            self.history.append(down)
            self.seen.append(self.game.handles)
            if not ticks and self.keyboard.settled:
                break
        return " ".join(self.typed[count:])


def at(name, *target):
    typist = Typist(name)
    typist.hold(*target)
    return typist


@pytest.mark.parametrize("name", BINDINGS)
def test_any_sweep_from_any_start_ends_on_the_controllers_notch(name):
    for seed in range(60):
        chance = random.Random(seed)

        def handles(chance=chance):
            return chance.randint(0, 5), chance.choice([0, chance.randint(0, 9)]), chance.randint(-1, 1)

        start = dict(zip(("power", "brake", "reverser"), handles(), strict=True))
        typist = Typist(name, **start, emergency_cuts_power=seed % 2)
        typist.refuses = lambda chance=chance, seed=seed: chance.random() < seed % 3 * 0.4
        for _ in range(chance.randint(0, 30)):
            typist.hold(*handles(), ticks=chance.choice([1, 2, 7, 30]))
            if chance.random() < 0.05:
                typist.keyboard.resync()
        power, brake, reverser = handles()
        typist.hold(power, brake, reverser)
        cut = brake == 9 or (brake and typist.game.one_handle)
        assert typist.game.handles == (0 if cut else power, brake, reverser), seed
        assert typist.keyboard.settled
        assert typist.history[-1] == set()
        assert max(map(len, typist.history)) == 1


@pytest.mark.parametrize("name", BINDINGS)
def test_service_braking_never_touches_emergency(name):
    typist, chance = at(name, 0, 0, 1), random.Random(1)
    typist.seen.clear()
    for _ in range(200):
        typist.hold(0, chance.choice([0, 8, chance.randint(0, 8)]), 1, ticks=chance.choice([3, 60, None]))
    assert max(brake for _, brake, _ in typist.seen) == 8


@pytest.mark.parametrize("name", BINDINGS)
def test_finding_the_brake_never_weakens_it(name):
    typist = Typist(name, brake=6)
    typist.hold(0, 6, 1)
    assert min(brake for _, brake, _ in typist.seen) == typist.game.brake == 6


def test_off_and_emergency_use_their_own_keys():
    typist = at("jrets", 4, 0, 1)
    assert typist.hold(0, 3, 1) == "S DOT DOT DOT"
    assert typist.hold(0, 0, 1) == "M"
    assert typist.hold(0, 9, 1) == "SLASH"
    assert typist.hold(0, 7, 1) == "COMMA COMMA"


def test_no_move_is_queued_and_emergency_goes_first():
    typist = at("bve", 0, 0, 1)
    assert typist.hold(5, 0, 1, ticks=8) + typist.hold(2, 0, 1) == "Z Z"
    assert typist.hold(2, 9, 1) == "SLASH A SLASH A SLASH"


def test_each_key_is_held_and_released_for_40_ms():
    typist = at("openbve", 0, 0, 1)
    typist.hold(3, 0, 1, ticks=20)
    assert "".join("#" if down else "." for down in typist.history[-20:]) == "###...###...###....."


@pytest.mark.parametrize("name", BINDINGS)
def test_a_dropped_key_is_made_up_for_at_off(name):
    typist = at(name, 0, 5, 1)
    typist.drops = 1
    typist.hold(0, 3, 1)
    assert typist.game.brake == 4
    typist.hold(0, 0, 1)
    assert typist.game.brake == 0


@pytest.mark.parametrize("name", BINDINGS)
def test_resync_finds_handles_that_the_game_moved(name):
    typist = at(name, 2, 0, 1)
    typist.game = Game(name, brake=9, reverser=0)  # a new scenario
    typist.keyboard.resync()
    assert not {"SLASH", "1"} & set(typist.hold(2, 0, 1).split())
    assert typist.game.handles == (2, 0, 1)


def test_the_briefest_press_is_held_long_enough_to_be_seen():
    typist = at("jrets", 0, 0, 1)
    typist.hold(0, 0, 1, {"horn"}, ticks=1)
    typist.hold(0, 0, 1, ticks=4)
    assert typist.history[-5:] == [{"ENTER"}] * 3 + [set()] * 2


def test_a_key_that_was_refused_is_neither_counted_nor_kept_for_later():
    typist = at("bve", 0, 0, 1)
    typist.refuses = lambda: True
    typist.hold(5, 0, 1, ticks=100)
    typist.refuses = lambda: False
    assert typist.hold(0, 2, 1) == "DOT DOT"


@pytest.mark.parametrize(("name", "power_down"), [("openrails", "A"), ("tsw", "D")])
def test_with_no_emergency_key_the_brake_is_stepped_to_its_stop_and_then_power_comes_off(name, power_down):
    typist = at(name, 2, 6, 1)
    assert typist.hold(2, 9, 1).split() == ["APOSTROPHE"] * 3 + [power_down] * 2
    typist.game.brake = 0  # a new scenario
    typist.keyboard.stop()
    assert typist.hold(0, 9, 1).split() == ["APOSTROPHE"] * 9
