"""One run of our own train: the notch layer, then physics, then supervision and the judge."""

from math import ceil, inf

from msgspec import Struct
from msgspec.structs import asdict

from bridge.frame import CabFrame, Fault, Lamp
from bridge.handles import REVERSE, Demand, Notches, Presence
from bridge.holds import Hold, Reason
from bridge.menus import RunState
from bridge.results import Results, Totals
from bridge.simulation.driving.crew import Crew, start_in_time_s
from bridge.simulation.notch_layer import Condition, NotchLayer, train_moves
from bridge.simulation.physics.loading import AnyTrain, build_model
from bridge.simulation.physics.model import Slack, Start
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.judge import OVERSPEED_TOLERANCE_KMH, Judge
from bridge.simulation.railway.markers import Markers, finite
from bridge.simulation.railway.route import Route
from bridge.simulation.railway.scorecard import Scorecard
from bridge.simulation.railway.signalling import Signalling
from bridge.simulation.railway.supervision import Supervision
from bridge.simulation.railway.timetable import Timetable
from bridge.units import TICKS_PER_S

RESULTS_PAGE_S = 6

_TRAIN_FAULTS = {Fault.PARTED: Reason.PARTED, Fault.JACKKNIFED: Reason.JACKKNIFED}


class Scenario(Struct, frozen=True, kw_only=True):
    """All that decides a run, apart from what the controllers send."""

    train: AnyTrain
    route: Route
    station: str | int | None = None  # by name, or by index
    speed_kmh: float = 0.0
    braked: bool = True
    slack: Slack = "stretched"
    autodrive: bool = False
    awaits_driver: bool = False  # the clock does not start until a handle is moved


class Duty(Struct, frozen=True):
    """A run that was chosen in the menu, less its route, which may be large and seldom changes."""

    train: AnyTrain
    station: int
    slack: Slack
    autodrive: bool

    def on(self, route: Route) -> Scenario:
        return Scenario(route=route, awaits_driver=True, **asdict(self))


class Engine:
    """The cab's `Source` for our own train. It keeps its route only as packed data: see physics/packed.py."""

    def __init__(self, scenario: Scenario) -> None:
        route, track = scenario.route, scenario.route.track()
        self.route_name = route.name
        self.timetable = Timetable(route, scenario.station)
        start = Start(self.timetable.origin.position_m, scenario.speed_kmh, scenario.braked, scenario.slack)
        self.model = model = build_model(scenario.train, track, start)
        self.signalling = signalling = Signalling(route, start.position_m, model.info.length_m)
        self.timetable.start_clock_s = start_in_time_s(model, track, signalling, self.timetable)
        self.journey = Journey(self.timetable)
        self.supervision = Supervision(model, track, signalling, self.journey)
        self.scorecard = Scorecard(route.name, model.info.name, self.timetable.origin.name)
        self.judge = Judge(model, self.journey, self.scorecard)
        self.crew = Crew(model, track, signalling, self.journey, scenario.autodrive)
        self._notch_layer = NotchLayer(model.info.notches)
        self._markers = Markers(signalling)
        self.demand = self._notch_layer.displayed
        self.ticks = self._running_ticks = self.conditions = 0
        self.clock_s = self.timetable.start_clock_s
        self.paused = False
        self._awaits_driver = scenario.awaits_driver and not scenario.autodrive
        self._arrived_tick = 0

    @property
    def notches(self) -> Notches:
        return self.model.info.notches

    @property
    def time_s(self) -> float:
        """Seconds since this run began. Unlike the railway's clock, this runs on through a pause."""
        return self.ticks / TICKS_PER_S

    @property
    def forces_emergency(self) -> bool:
        return bool(self.conditions & Condition.ATS_EMERGENCY or self.model.fault)

    def run_state(self) -> RunState:
        timetable, has_run = self.timetable, self._running_ticks > 0
        return RunState(
            timetable.possible_starts,
            timetable.station_name,
            self.journey.last_left,
            is_under_way=has_run and not self.journey.finished,
            results=self.scorecard.results(),
        )

    def automatic_handles(self) -> Demand | None:
        if self.crew.driver and not self.paused:
            return Demand(*self.crew.driver.drive(self.clock_s))
        return None

    def step(self, asked: Demand, pressed: list[str], presence: Presence = Presence.AT_HANDLES) -> None:
        self.ticks += 1
        self._awaits_driver &= presence is not Presence.AT_HANDLES
        model, supervision, journey = self.model, self.supervision, self.journey
        for function in pressed:
            self._perform(function)

        conditions = Condition.RUNNING | supervision.conditions
        if asked.faulted or model.fault:
            conditions |= Condition.FAULT
        if journey.doors_open:
            conditions |= Condition.DOORS_OPEN
        if self.paused or presence is Presence.IN_MENU:
            conditions |= Condition.PAUSED
        if self._awaits_driver:
            conditions |= Condition.INHIBITED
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
        if event := journey.update(self.clock_s, model.position_m, model.speed_kmh):
            self.judge.record(event)
            self._arrived_tick = self.ticks

    def _perform(self, function: str) -> None:
        if function == "pause":
            self.paused = not self.paused
        elif function == "doors":
            if self.journey.work_doors(self.model.position_m, self.model.speed_kmh):
                self.judge.penalise("doors")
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
        if self.conditions & Condition.PAUSED:
            return Hold(Reason.PAUSED)
        if self.supervision.conditions & Condition.ATS_EMERGENCY:
            return Hold(Reason.ATS_TRIPPED)
        if self.supervision.conditions & Condition.ATC_BRAKE and not self.model.speed_kmh:
            return Hold(Reason.AT_RED_SIGNAL)
        if self.journey.doors_open:
            return Hold(Reason.BOARDING if self.journey.boarding else Reason.DOORS_OPEN)
        return Hold(Reason.CLOCK_WAITS) if self._awaits_driver else None

    def _totals(self) -> Totals | None:
        if self.journey.finished:
            return self.judge.totals()
        return self.judge.lap_totals if self.journey.lap_just_ended else None

    def _results(self) -> Results | None:
        """They cover the gauges, so they give way when the train is driven on or set back."""
        journey = self.journey
        if not (journey.finished or (journey.lap_just_ended and journey.boarding)):
            return None
        page = (self.ticks - self._arrived_tick) // (RESULTS_PAGE_S * TICKS_PER_S)
        has_just_passed_the_end = page == 0 and not journey.is_at_platform
        if self.model.speed_kmh == 0 or has_just_passed_the_end:
            return self.scorecard.results(of_lap=True).page(page)
        return None

    def frame(self) -> CabFrame:
        model, supervision, journey, markers = self.model, self.supervision, self.journey, self._markers
        position_m, displayed = model.position_m, self._notch_layer.displayed
        markers.update(position_m)
        next_limit, stop, signals = markers.next_limit, journey.shown_stop, self.signalling.signals
        red_m = signals.block_m[1] if signals.next_is_red else inf
        permitted_kmh, binding = supervision.permitted()
        cylinder_kpa, pipe_kpa, current_a = model.gauges()
        return CabFrame(
            train=model.info,
            route=self.route_name,
            clock_s=self.clock_s,
            position_m=position_m,
            speed_kmh=model.speed_kmh,
            power=displayed.power,
            brake=ceil(displayed.brake),  # rounded up, so that a valve's lightest application shows
            reverser=displayed.reverser,
            limit_kmh=finite(supervision.limit_kmh),
            atc_kmh=finite(supervision.atc_kmh),
            next_limit_kmh=finite(next_limit.kmh) if next_limit else None,
            next_limit_m=next_limit.position_m - position_m if next_limit else None,
            permitted_kmh=finite(permitted_kmh),
            braking_m=supervision.braking_m(binding),
            stop_m=stop.position_m - position_m if stop else None,
            stop_name=stop.name if stop else None,
            cylinder_kpa=cylinder_kpa,
            pipe_kpa=pipe_kpa,
            current_a=current_a,
            lamps=self._lamps(),
            fault=model.fault,
            hold=self._hold(),
            pacing=self.crew.pacing(self.clock_s),
            guidance=journey.guidance(self.clock_s, position_m, model.speed_kmh, red_m),
            result=self.judge.latest,
            penalties=self.judge.also,
            totals=self._totals(),
            results=self._results(),
            timetable=journey.shown_calls,
            ahead=markers.ahead,
            couplers=model.couplers(),
        )
