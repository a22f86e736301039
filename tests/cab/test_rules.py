"""Up to three controllers of any kind, worked at random, against the safety rules in docs/driving.md.

`Known` is what a bystander who had watched everything would know of a controller. It uses none of the desk.
"""

import os
import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

from bridge.frame import Lamp
from bridge.simulation.engine import Engine
from tests.bench import Bench, scenario
from tests.cab.devices import APPLY, BRAKES, BROKEN, BUTTONS, LAP, LEVERED, PROFILES, RELEASE, STEPPED, TAPS

DESKS = int(os.environ.get("CABBRIDGE_DESKS", 150))
ACTIONS_PER_DESK = 60
SETTLING_TICKS = 8
REDS = {"signals": [{"km": metres / 1000, "red": True} for metres in (0.3, 0.8, 2, 5)]}
SCENARIOS = [
    scenario(train, route, speed_kmh=2, braked=False, autodrive=autodrive)
    for train in ("commuter", "freight")
    for route, autodrive in [(REDS, False)] * 4 + [(REDS, True), ("flat", True)]
]
# What a tick in each place does to a valve's brake: 8 notches take 3 s to release, and 4 s to apply.
VALVE_NOTCHES_PER_TICK = {RELEASE: -8 / 180, LAP: 0, APPLY: 8 / 240, 9: 8}


def sign(number):
    return (number > 0) - (number < 0)


class WatchedEngine(Engine):
    autodrive = None  # where it last put its handles

    def automatic_handles(self):
        handles = super().automatic_handles()
        self.autodrive = handles or self.autodrive
        return handles


@dataclass
class Known:
    name: str
    plugged: bool = False
    at: dict = field(default_factory=dict)  # each lever's last position
    fresh: set = field(default_factory=set)  # the levers reported since the last plug or loss
    heard: bool = False
    needs_off: bool = True
    broken: bool = False
    repeats: bytes = b""  # what a board sends again and again
    down: set = field(default_factory=set)  # its buttons that are held down, plugged in or not
    valve_brake: float = 8

    @property
    def brake(self):
        return self.valve_brake if self.name == "valve" and self.at["brake"] != 9 else self.at["brake"]

    @property
    def stops(self):
        return self.heard and "emergency" in self.down

    @property
    def has_power(self):
        return "power" in self.at or self.name not in ("bids", "brake board")

    @property
    def at_off(self):
        return ("power" in self.fresh or self.name in STEPPED) and self.at.get("power", 0) <= 0

    @property
    def owes_a_report(self):
        return bool(self.at) and not (self.heard and self.fresh >= self.at.keys() - {"reverser"})

    @property
    def blocks(self):
        return self.owes_a_report or (bool(self.at) and self.has_power and self.needs_off)


class Bystander:
    def __init__(self, rng, seen):
        self.rng, self.seen = rng, seen
        self.devices = [Known(name) for name in rng.sample([*LEVERED, *STEPPED], rng.randint(1, 3))]
        self.bench, self.fault = Bench(), False
        self.restart()

    def restart(self):
        self.bench.start(WatchedEngine(self.rng.choice(SCENARIOS)))
        self.has_dynamic = bool(self.bench.notches.dynamic)
        self.touched = self.tripped = self.acknowledged = self.paused = False
        for known in self.devices:
            if known.name != "raildriver" and not self.has_dynamic and known.at.get("power", 0) < 0:
                known.at["power"] = 0
            known.needs_off, known.valve_brake = not known.at_off, 8

    def send(self, known, *reports):
        for report in reports:
            self.bench.desk.feed(known.name, report, self.bench.time_s)
        known.heard = True

    def plug(self, known):
        known.plugged = True
        self.bench.desk.connect(known.name, PROFILES[known.name])
        if known.name == "kato" and self.rng.random() < 0.5:
            brake = self.rng.choice(BRAKES)
            self.bench.desk.recall("kato", LEVERED["kato"].report(0, brake, 1))
            if brake > known.at.get("brake", 0):
                known.at["brake"] = brake

    def lose(self, known):
        if known.repeats and self.rng.random() < 0.5:
            known.repeats = b""
            self.wait(16)
        else:
            known.plugged = False
            self.bench.desk.disconnect(known.name, "unplugged")
        self.fault |= bool(known.at)
        known.fresh, known.heard, known.broken, known.repeats = set(), False, False, b""
        if "power" in known.at:
            known.at["power"] = min(known.at["power"], 0)
        known.needs_off, known.valve_brake = not known.at_off, 8

    def report(self, known, places):
        kind = LEVERED[known.name]
        report = kind.report(**places, down=known.down) if kind.has_buttons else kind.report(**places)
        self.seen["a button held through a replug"] += bool(known.down and not known.heard)
        self.send(known, report)
        known.repeats = report * (kind.model in ("levers", "numbers"))

    def perform(self, function):
        self.acknowledged |= function == "acknowledge"
        self.paused ^= function == "pause"

    def tap_button(self, known):
        function = self.rng.choice([*TAPS[known.name], *["acknowledge"] * 4 * (not self.paused)])
        self.send(known, *TAPS[known.name][function])
        self.perform(function)

    def work_button(self, known):
        function = self.rng.choice([*BUTTONS, *sorted(known.down) * 8])
        known.down ^= {function}
        self.report(known, {lever: known.at[lever] for lever in known.fresh})
        if function in known.down:
            self.perform(function)

    def work_levers(self, known):
        kind, rng = LEVERED[known.name], self.rng
        dynamic = kind.has_dynamic and (self.has_dynamic or known.name == "raildriver")
        power, brake = rng.choice([0, 0, 1, 1, *[-1] * dynamic]), rng.choice(kind.brakes)
        places = {"power": 0 if kind.one_handle and brake else power, "brake": brake}
        places["reverser"] = rng.choice([1, 1, 1, 0, -1])
        places = {lever: places[lever] for lever in rng.choice(kind.groups)}
        # An analog lever passes through the notches between, so one moves at a time.
        if (
            kind.model in ("levers", "numbers", "raildriver", "tcpp-20014")
            and known.fresh
            and not known.broken
        ):
            lever = rng.choice(list(places))
            places = {each: known.at[each] for each in places} | {lever: places[lever]}
        self.report(known, places)
        known.broken = False
        brake_moved = "brake" in known.fresh and places.get("brake", known.at["brake"]) != known.at["brake"]
        if known.name == "valve":
            brake_moved = brake_moved and max(places["brake"], known.at["brake"]) > LAP
            self.wait(1)  # its jump has yet to last 25 ms
        self.note(known, places, brake_moved)
        if known.name == "valve" and places["brake"] == RELEASE and rng.random() < 0.15:
            self.wait(180)

    def break_wire(self, known):
        self.report(known, {lever: known.at[lever] for lever in known.fresh} | {"brake": BROKEN})
        known.broken = self.fault = True
        known.fresh.discard("brake")

    def step_handles(self, known):
        others_brake = self.bench.autodrive or any("brake" in other.at for other in self.devices)
        places = {"power": 0, "brake": 0 if others_brake else 8} | known.at
        power, brake = places["power"], places["brake"]
        # Only the sign of the power is followed, so a step toward off is always the whole way.
        steps = {*STEPPED[known.name]} - {"power_down" if power > 0 else "power_up" if power < 0 else ""}
        if power and not self.touched:  # nor could it tell whether a further step takes the handles
            steps -= {"power_up", "power_down"}
        step = self.rng.choice([*sorted(steps), "brake_down", "brake_down"])
        places |= {
            "power_up": {"power": power if brake else 1},
            "power_down": {"power": power if brake else -self.has_dynamic},
            "power_off": {"power": 0},
            "brake_up": {"brake": min(brake + 1, 9)},
            "brake_down": {"brake": max(brake - 1, 0)},
            "emergency": {"brake": 9},
            "reverser_back": {"reverser": max(places.get("reverser", 1) - 1, -1)},
        }[step]
        if places["brake"] == 9:
            places["power"] = min(places["power"], 0)
        self.send(known, *STEPPED[known.name][step])
        self.note(known, places, brake_moved=places["brake"] != known.at.get("brake"))
        if step == "emergency":
            self.demand_off()

    def note(self, known, places, brake_moved):
        changed = not (places.keys() <= known.fresh and places.items() <= known.at.items())
        worked = any(
            lever not in known.fresh or known.at[lever] != places[lever]
            for lever in places.keys() - {"reverser"}
        )
        known.at |= places
        known.fresh |= places.keys()
        known.needs_off &= not known.at_off
        self.touched |= changed
        self.acknowledged |= brake_moved and places["brake"] == 9
        for other in self.devices:
            if worked and other is not known and other.name in STEPPED and other.fresh:
                outbraked = brake_moved and 0 < other.at["brake"] <= known.brake
                if outbraked or "power" in known.at:
                    other.at["power"] = min(other.at["power"], 0)
                    other.needs_off = False
                if outbraked:
                    other.at["brake"] = 0
                    self.seen["a brake gave way"] += 1

    def demand_off(self):
        for known in self.devices:
            known.needs_off = not known.at_off

    def act(self):
        known, luck = self.rng.choice(self.devices), self.rng.random()
        if luck < 0.04:
            self.restart()
        elif not known.plugged:
            self.plug(known)
        elif luck < 0.09:
            self.lose(known)
        elif luck < 0.13 and known.repeats and "brake" in known.fresh:
            self.break_wire(known)
        elif luck < 0.24 and known.name in TAPS:
            self.tap_button(known)
        elif known.name in STEPPED:
            self.step_handles(known)
        elif luck < 0.27 and LEVERED[known.name].has_buttons and known.heard and not known.broken:
            self.work_button(known)
        else:
            self.work_levers(known)

    def wait(self, ticks):
        for _ in range(ticks):
            for known in self.devices:
                if known.repeats:
                    self.send(known, known.repeats)
                if known.name == "valve" and "brake" in known.fresh:
                    change = VALVE_NOTCHES_PER_TICK[known.at["brake"]]
                    known.valve_brake = min(max(known.valve_brake + change, 0), 8)
            was_at_m = self.bench.model.position_m
            self.bench.step()
            assert not self.paused or self.bench.model.position_m == was_at_m, "a paused train stands still"
            self.weakest = min(self.weakest, self.bench.demand.brake)
            is_tripped = self.bench.demand.ats_emergency
            assert is_tripped or not self.tripped or self.acknowledged, "only a person acknowledges ATS"
            self.seen["ATS was reset"] += self.tripped and not is_tripped
            self.was_tripped |= is_tripped
            self.tripped = is_tripped

    def step(self):
        self.was_tripped = self.tripped
        self.weakest, was_faulty = 9, self.fault
        self.act()
        self.wait(SETTLING_TICKS)
        self.acknowledged &= self.paused  # one made in a pause shows when the run goes on
        if self.fault or self.was_tripped or any(known.stops for known in self.devices):
            self.demand_off()
        if self.fault and not any(known.blocks or known.broken for known in self.devices):
            self.fault = False
            self.seen["a fault cleared"] += 1
        assert self.weakest == 9 or not (was_faulty and self.fault), "a fault holds on every tick"
        self.check()

    def handles(self):
        """The power's sign, the brakes and the reversers that are asked for, by people and by autodrive."""
        powers = [known.at["power"] for known in self.devices if "power" in known.at]
        brakes = [known.brake for known in self.devices if "brake" in known.at]
        reversers = {known.at["reverser"] for known in self.devices if "reverser" in known.at}
        if autodrive := self.bench.autodrive:
            is_overruled = autodrive.power > 0 and any(brakes)
            self.seen["a brake took autodrive's power off"] += is_overruled
            powers.append(0 if is_overruled else sign(autodrive.power))
            brakes.append(autodrive.brake)
            reversers.add(1)
        return -1 if self.has_dynamic and -1 in powers else max([0, *powers]), brakes, reversers or {1}

    def check(self):
        frame, demand, notice = self.bench.frame(), self.bench.demand, self.bench.says.notice
        power, brakes, reversers = self.handles()
        brake, reverser = max([0, *brakes]), reversers.pop() if len(reversers) == 1 else 0
        is_driven = self.touched or self.bench.autodrive
        interlocked = not is_driven or any(known.blocks for known in self.devices)
        stopped = any(known.stops for known in self.devices)
        emergency = self.fault or self.tripped or stopped
        held = emergency or interlocked or not brakes
        if held:
            power, brake = min(power, 0), 9 if emergency else max(brake, 8)
        elif brake == 9 and power > 0:  # it gives no traction, and is shown as off whenever anything changes
            power = int(demand.power > 0)
        assert (sign(demand.power), demand.brake, demand.reverser) == (power, pytest.approx(brake), reverser)
        assert (bool(frame.fault), bool(frame.lamps & Lamp.INTERLOCK)) == (self.fault, interlocked)
        assert self.bench.paused == self.paused
        if held or self.paused or not reverser:
            assert notice, "a held train has a reason"
        if frame.hold and (held and frame.hold.controller):
            [blamed] = [known for known in self.devices if known.name == frame.hold.controller]
            assert (blamed.blocks or blamed.broken or blamed.stops) and blamed.name in notice
        self.seen["traction"] += power > 0 and not brake
        self.seen["dynamic brake under enforcement"] += bool(held and power < 0)
        self.seen["a broken wire"] += any(known.broken for known in self.devices)
        self.seen["a stop button"] += stopped
        self.seen["a valve between notches"] += brake != round(brake)
        self.seen["an emergency in a pause"] += bool(emergency and self.paused)


def test_every_rule_holds_after_every_step():
    seen = Counter()
    for desk in range(DESKS):
        bystander = Bystander(random.Random(desk), seen)
        for action in range(ACTIONS_PER_DESK):
            try:
                bystander.step()
            except AssertionError as broken:
                pytest.fail(f"desk {desk}, action {action}: {broken}\n{bystander.devices}")
    assert len(seen) == 11
    assert min(seen.values()) >= 20, seen
