"""The one place that knows the order of a tick."""

from math import ceil

from msgspec import Struct

from bridge.cab.demand import Demand
from bridge.cab.desk import Desk
from bridge.cab.notch_layer import Condition, NotchLayer, train_moves
from bridge.frame import CabFrame, Fault, Lamp
from bridge.handles import REVERSE
from bridge.physics.loading import AnyTrain
from bridge.physics.model import PointMassModel, Slack, Start
from bridge.railway.autodrive import Autodrive
from bridge.railway.cue import Cue
from bridge.railway.driver import Driver
from bridge.railway.journey import Journey
from bridge.railway.judge import OVERSPEED_TOLERANCE_KMH, Judge
from bridge.railway.layout import Layout
from bridge.railway.line import Line
from bridge.railway.outlook import Outlook, finite
from bridge.railway.route import Route
from bridge.railway.supervision import Supervision
from bridge.units import TICKS_PER_S

_TRAIN_FAULTS = {Fault.PARTED: "The train has parted", Fault.JACKKNIFED: "The train has jackknifed"}


class Scenario(Struct, frozen=True, kw_only=True):
    """All that decides a run, apart from what the controllers send."""

    train: AnyTrain
    route: Route
    station: str | None = None
    speed_kmh: float = 0.0
    braked: bool = True
    slack: Slack = "stretched"
    autodrive: bool = False


class Engine:
    """Controllers go in through `desk`. `step` makes a tick, and `frame` describes it."""

    def __init__(self, scenario: Scenario) -> None:
        self.layout = layout = Layout(scenario.route, scenario.station)
        start = Start(layout.origin.position_m, scenario.speed_kmh, scenario.braked, scenario.slack)
        self.model = model = scenario.train.build(layout.track, start)
        self._line = line = Line(layout, model.info.length_m)
        self.desk = Desk(model.info.notches)
        self.journey = Journey(layout)
        self.supervision = Supervision(model, line, self.journey)
        self.judge = Judge(model)
        self._notch_layer = NotchLayer(model.info.notches)
        self._outlook = Outlook(line)
        self._cue = Cue(model, line, self.journey) if isinstance(model, PointMassModel) else None
        self._driver = self.make_driver() if scenario.autodrive else None
        self._driven: tuple[int, int] | None = None
        self.demand = self._notch_layer.displayed
        self.ticks = self._running_ticks = self.conditions = 0
        self.clock_s = layout.start_clock_s
        self.paused = self.quit = False
        self.pressed: list[str] = []

    def make_driver(self) -> Driver:
        if isinstance(self.model, PointMassModel):
            return Autodrive(self.model, self._line, self.journey)
        from bridge.railway.engineer import Engineer

        return Engineer(self.model, self._line, self.journey)

    @property
    def time_s(self) -> float:
        """Of the latest tick. Unlike the railway's clock, it runs on through a pause."""
        return self.ticks / TICKS_PER_S

    def step(self) -> None:
        self.ticks += 1
        desk, model, supervision, journey = self.desk, self.model, self.supervision, self.journey
        if self._driver and not self.paused and (driven := self._driver.drive(self.clock_s)) != self._driven:
            self._driven = driven
            desk.set_automatic(Demand(*driven))
        asked, self.pressed = desk.tick(self.ticks / TICKS_PER_S)
        for function in self.pressed:
            self._perform(function)
        if asked.brake > model.info.notches.brake:  # as on a real ATS, and it needs no button
            supervision.acknowledge()

        conditions = Condition.RUNNING | supervision.conditions
        if desk.faulty or model.fault:
            conditions |= Condition.FAULT
        if journey.doors_open:
            conditions |= Condition.DOORS_OPEN
        if self.paused:
            conditions |= Condition.PAUSED
        self.conditions = conditions
        self.demand = demand = self._notch_layer.apply(asked, conditions)
        if not train_moves(conditions):
            return

        model.step(demand)
        self._running_ticks += 1
        elapsed_s = self._running_ticks / TICKS_PER_S
        self.clock_s = self.layout.start_clock_s + elapsed_s
        passed_red = supervision.update(elapsed_s, demand.reverser)
        self.judge.watch(elapsed_s, demand, supervision.limit_kmh)
        if passed_red:
            self.judge.penalise("red_signal", "passed a red signal")
        if visit := journey.update(self.clock_s, model.position_m, model.speed_kmh):
            self.judge.record(visit)

    def _perform(self, function: str) -> None:
        if function == "pause":
            self.paused = not self.paused
        elif function == "doors":
            self.journey.work_doors(self.model.speed_kmh)
        elif function == "acknowledge":
            self.supervision.acknowledge()
        elif function == "quit":
            self.quit = True

    def _lamps(self) -> int:
        supervision, displayed = self.supervision, self._notch_layer.displayed
        return (
            Lamp.DOORS_CLOSED * (not self.journey.doors_open)
            | Lamp.EMERGENCY * (displayed.brake > self.model.info.notches.brake)
            | Lamp.ATS_WARNING * supervision.ats_warning
            | Lamp.ATS_BRAKE * bool(supervision.conditions & Condition.ATS_EMERGENCY)
            | Lamp.ATC_BRAKE * bool(supervision.conditions & Condition.ATC_BRAKE)
            | Lamp.OVERSPEED * (abs(self.model.speed_kmh) > supervision.limit_kmh + OVERSPEED_TOLERANCE_KMH)
            | Lamp.HORN * ("horn" in self.pressed or self.desk.holds("horn"))
            | Lamp.REVERSE * (displayed.reverser == REVERSE)
            | Lamp.INTERLOCK * self.desk.interlocked
        )

    def _notice(self, lamps: int) -> str:
        if self.desk.faulty:
            return f"{self.desk.faulty.fault_text}. Emergency brake until it is back with power off"
        if self.model.fault:
            return f"{_TRAIN_FAULTS[self.model.fault]}. Start a new run"
        if self.paused:
            return "Paused"
        if lamps & Lamp.ATS_BRAKE:
            return "ATS: red signal passed. Once stopped, acknowledge or move the brake to emergency"
        if lamps & Lamp.INTERLOCK:
            return "Braked until the power handle is at off, or a driving key is pressed"
        if not lamps & Lamp.DOORS_CLOSED:
            return "Doors open"
        return "" if self.demand.reverser else "The reverser is in neutral"

    def frame(self) -> CabFrame:
        model, supervision, journey, outlook = self.model, self.supervision, self.journey, self._outlook
        position_m, displayed, lamps = model.position_m, self._notch_layer.displayed, self._lamps()
        outlook.update(position_m)
        next_limit = outlook.next_limit
        permitted_kmh, binding = supervision.permitted()
        cylinder_kpa, pipe_kpa, current_a = model.gauges()
        return CabFrame(
            train=model.info,
            route=self.layout.route.name,
            tick=self.ticks,
            clock_s=self.clock_s,
            position_m=position_m,
            speed_kmh=model.speed_kmh,
            power=displayed.power,
            brake=ceil(displayed.brake),  # a valve's least pressure still shows
            reverser=displayed.reverser,
            limit_kmh=finite(supervision.limit_kmh),
            atc_kmh=finite(supervision.atc_kmh),
            next_limit_kmh=finite(next_limit.kmh) if next_limit else None,
            next_limit_m=next_limit.position_m - position_m if next_limit else None,
            permitted_kmh=finite(permitted_kmh),
            braking_m=supervision.braking_m(binding),
            stop_m=journey.next_stop.position_m - position_m if journey.next_stop else None,
            cylinder_kpa=cylinder_kpa,
            pipe_kpa=pipe_kpa,
            current_a=current_a,
            lamps=lamps,
            fault=self.desk.faulty.fault if self.desk.faulty else model.fault,
            notice=self._notice(lamps),
            cue=self._cue.text(self.clock_s) if self._cue else "",
            report=f"{self.judge.report}. {self.judge.verdict()}" if journey.finished else self.judge.report,
            timetable=journey.upcoming,
            ahead=outlook.markers,
            couplers=model.couplers(),
        )
