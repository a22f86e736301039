"""One run of our own train: the notch layer, then physics, then supervision and the judge."""

from math import ceil

from msgspec import Struct

from bridge.frame import CabFrame, Fault, Lamp
from bridge.handles import REVERSE, Demand, Notches
from bridge.holds import Hold, Reason
from bridge.results import Totals
from bridge.simulation.driving.crew import Crew, start_in_time_s
from bridge.simulation.notch_layer import Condition, NotchLayer, train_moves
from bridge.simulation.physics.loading import AnyTrain, build_model
from bridge.simulation.physics.model import Slack, Start
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.judge import OVERSPEED_TOLERANCE_KMH, Judge
from bridge.simulation.railway.markers import Markers, finite
from bridge.simulation.railway.route import Route
from bridge.simulation.railway.signalling import Signalling
from bridge.simulation.railway.supervision import Supervision
from bridge.simulation.railway.timetable import Timetable
from bridge.units import TICKS_PER_S

_TRAIN_FAULTS = {Fault.PARTED: Reason.PARTED, Fault.JACKKNIFED: Reason.JACKKNIFED}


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
    """A `Source` for the cab."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, route = scenario, scenario.route
        self.timetable = Timetable(route, scenario.station)
        self.track = route.track()
        start = Start(self.timetable.origin.position_m, scenario.speed_kmh, scenario.braked, scenario.slack)
        self.model = model = build_model(scenario.train, self.track, start)
        self.signalling = signalling = Signalling(route, start.position_m, model.info.length_m)
        self.timetable.start_clock_s = start_in_time_s(model, self.track, signalling, self.timetable)
        self.journey = Journey(self.timetable)
        self.supervision = Supervision(model, self.track, signalling, self.journey)
        self.judge = Judge(model)
        self.crew = Crew(model, self.track, signalling, self.journey, scenario.autodrive)
        self._notch_layer = NotchLayer(model.info.notches)
        self._markers = Markers(signalling)
        self.demand = self._notch_layer.displayed
        self.ticks = self._running_ticks = self.conditions = 0
        self.clock_s = self.timetable.start_clock_s
        self.paused = False

    @property
    def notches(self) -> Notches:
        return self.model.info.notches

    @property
    def time_s(self) -> float:
        """Since this run began. Unlike the railway's clock, it runs on through a pause."""
        return self.ticks / TICKS_PER_S

    @property
    def forces_emergency(self) -> bool:
        return bool(self.conditions & Condition.ATS_EMERGENCY or self.model.fault)

    def automatic_handles(self) -> Demand | None:
        if self.crew.driver and not self.paused:
            return Demand(*self.crew.driver.drive(self.clock_s))
        return None

    def step(self, asked: Demand, pressed: list[str]) -> None:
        self.ticks += 1
        model, supervision, journey = self.model, self.supervision, self.journey
        for function in pressed:
            self._perform(function)

        conditions = Condition.RUNNING | supervision.conditions
        if asked.faulted or model.fault:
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
        self.clock_s = self.timetable.start_clock_s + elapsed_s
        passed_red = supervision.update(elapsed_s, demand.reverser)
        self.judge.watch(elapsed_s, demand, supervision.limit_kmh)
        if passed_red:
            self.judge.penalise("red_signal")
        if arrival := journey.update(self.clock_s, model.position_m, model.speed_kmh):
            self.judge.record(arrival)
            if journey.lap_just_ended:
                self.judge.end_lap()

    def _perform(self, function: str) -> None:
        if function == "pause":
            self.paused = not self.paused
        elif function == "doors":
            self.journey.work_doors(self.model.speed_kmh)
        elif function == "acknowledge":
            self.supervision.acknowledge()

    def _lamps(self) -> int:
        supervision, displayed = self.supervision, self._notch_layer.displayed
        return (
            Lamp.DOORS_CLOSED * (not self.journey.doors_open)
            | Lamp.EMERGENCY * (displayed.brake > self.notches.brake)
            | Lamp.ATS_WARNING * supervision.ats_warning
            | Lamp.ATS_BRAKE * bool(supervision.conditions & Condition.ATS_EMERGENCY)
            | Lamp.ATC_BRAKE * bool(supervision.conditions & Condition.ATC_BRAKE)
            | Lamp.OVERSPEED * (abs(self.model.speed_kmh) > supervision.limit_kmh + OVERSPEED_TOLERANCE_KMH)
            | Lamp.REVERSE * (displayed.reverser == REVERSE)
        )

    def _hold(self) -> Hold | None:
        if self.model.fault:
            return Hold(_TRAIN_FAULTS[self.model.fault])
        if self.paused:
            return Hold(Reason.PAUSED)
        if self.supervision.conditions & Condition.ATS_EMERGENCY:
            return Hold(Reason.ATS_TRIPPED)
        if self.supervision.conditions & Condition.ATC_BRAKE and not self.model.speed_kmh:
            return Hold(Reason.AT_RED_SIGNAL)
        if self.journey.doors_open:
            return Hold(Reason.BOARDING if self.journey.boarding else Reason.DOORS_OPEN)
        return None

    def _totals(self) -> Totals | None:
        if self.journey.finished:
            return self.judge.totals()
        return self.judge.lap_totals if self.journey.lap_just_ended else None

    def frame(self) -> CabFrame:
        model, supervision, journey, markers = self.model, self.supervision, self.journey, self._markers
        position_m, displayed = model.position_m, self._notch_layer.displayed
        markers.update(position_m)
        next_limit = markers.next_limit
        permitted_kmh, binding = supervision.permitted()
        cylinder_kpa, pipe_kpa, current_a = model.gauges()
        return CabFrame(
            train=model.info,
            route=self.scenario.route.name,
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
            stop_name=journey.next_stop.name if journey.next_stop else None,
            cylinder_kpa=cylinder_kpa,
            pipe_kpa=pipe_kpa,
            current_a=current_a,
            lamps=self._lamps(),
            fault=model.fault,
            hold=self._hold(),
            pacing=self.crew.pacing(self.clock_s),
            result=self.judge.latest,
            totals=self._totals(),
            timetable=journey.upcoming,
            ahead=markers.ahead,
            couplers=model.couplers(),
        )
