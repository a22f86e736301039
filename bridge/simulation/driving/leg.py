"""A leg is the run to the next stop or timed pass. `Leg` works out its speeds and times in one style.

Every run has the shape that saves most energy: full power up to a running speed, hold it, coast, and brake.
Curves that must end at a given speed (at a limit, a stop or a pass) are worked backward from their ends. The
run itself is then worked forward between them.
"""

from enum import Enum
from math import inf, sqrt
from typing import NamedTuple

from bridge.simulation.driving.course import Cell, Course
from bridge.simulation.driving.handle import DECIDE_EVERY_S
from bridge.simulation.driving.style import HARDEST_SHARE, Style
from bridge.simulation.driving.work import CELLS_AT_A_TIME, Work
from bridge.simulation.physics.model import PointMassModel

CRAWL_KMH = 1.0  # a forecast never goes slower, so that it always arrives
COAST_DOWN_TO = 0.8  # the train coasts down to this share of the running speed before it brakes
# A descent may carry the train this far above its running speed before the brake holds it.
RUN_AWAY_SHARE, RUN_AWAY_KMH = 1.15, 3.0
RUN_UP_SHARE = 0.96  # of full power, on the way up to a pass; the rest is for corrections
LEAST_SLOWING_KMHS = 1.2  # on a descent, a gentle style brakes harder so as to slow at least this fast
# The brake eases toward a stop, since the last of it is what passengers feel.
LAST_SLOWING_KMHS, EASING_PER_S = 2.4, 0.16
COMING_OFF_S = 0.7  # the handle takes this long to get from a brake to N
NEARLY_COASTING_KMHS = 0.004  # any less traction or brake is an error of the arithmetic
WANDER_LOST = 0.4  # a wandering speed averages this share of the wander below its aim


class Phase(Enum):
    POWER = "full power"
    HOLD = "whichever power notches keep the speed"
    HOLD_BACK = "whichever brake notches keep the speed"
    COAST = "both handles off"
    BRAKE = "on a braking curve"


class RunProfile(NamedTuple):
    """One run over a course: the speed and time since the start at each edge, and the phase in each cell."""

    speeds_kmh: list[float]
    times_s: list[float]
    phases: list[Phase]
    pause_s: float  # how much of the pause after braking is left when the run ends

    @property
    def seconds(self) -> float:
        return self.times_s[-1]


def _after(speed_kmh: float, kmhs: float, length: float) -> float:
    squared = speed_kmh * speed_kmh + 2 * kmhs * length
    return sqrt(squared) if squared > 0 else 0.0


def braking_curve(model: PointMassModel, course: Course, style: Style, exit_kmh: float) -> Work[list[float]]:
    """The highest speed at each edge that obeys the limits, and can brake for lower ones and `exit_kmh`."""
    cells, hardest_kmhs = course.cells, HARDEST_SHARE * model.service_kmhs
    most = [exit_kmh] * (len(cells) + 1)
    eases = course.ends_at_rest and model.judged_on_comfort
    for index in reversed(range(len(cells))):
        if index % CELLS_AT_A_TIME == 0:
            yield
        length, ground, limit_kmh = cells[index]
        ceiling = style.under(limit_kmh)
        if most[index + 1] >= ceiling:
            most[index] = most[index + 1] = ceiling
            eases = False
            if -ground.permille * model.kmhs_per_permille < hardest_kmhs:
                continue
        end = middle = most[index + 1]
        for _ in range(2):  # the second pass uses the speed in the middle of the cell
            coasting = model.coasting_kmhs(middle, ground)
            slowing = min(max(style.brake_kmhs - coasting, LEAST_SLOWING_KMHS), hardest_kmhs - coasting)
            if eases:
                slowing = min(slowing, LAST_SLOWING_KMHS + EASING_PER_S * middle)
            middle = (end + (start := _after(end, slowing, length))) / 2
        most[index] = min(start if slowing > 0 else max(start, CRAWL_KMH), ceiling)
    return most


class Leg(NamedTuple):
    model: PointMassModel
    course: Course
    style: Style
    most_kmh: list[float]  # from `braking_curve`

    def run_up(self, exit_kmh: float) -> Work[list[float]]:
        """The lowest speed at each edge from which nearly full power reaches `exit_kmh` at the end."""
        model, cells = self.model, self.course.cells
        least = [0.0] * len(cells) + [min(exit_kmh, self.most_kmh[-1])]
        for index in reversed(range(len(cells))):
            if index % CELLS_AT_A_TIME == 0:
                yield
            if not (end := least[index + 1]):
                break
            length, ground, _ = cells[index]
            traction_kmhs = RUN_UP_SHARE * model.traction_kmhs(model.info.notches.power, end)
            kmhs = model.coasting_kmhs(end, ground) + traction_kmhs
            least[index] = min(_after(end, -kmhs, length), self.most_kmh[index])
        return least

    def _power_up_to(self, running_kmh: float) -> Work[list[float]]:
        """The speed at each edge above which the power is off: the running speed, then a coasting curve."""
        coasting_kmhs, cells, most = self.model.coasting_kmhs, self.course.cells, self.most_kmh
        braking_from_kmh = COAST_DOWN_TO * running_kmh
        tops = [min(running_kmh, most[-1])] * len(most)
        for index in reversed(range(len(cells))):
            if index % CELLS_AT_A_TIME == 0:
                yield
            top, end = min(running_kmh, most[index]), tops[index + 1]
            if top > end and top > braking_from_kmh:
                length, ground, _ = cells[index]
                middle = _after(end, -coasting_kmhs(end, ground), length / 2)
                top = min(top, max(_after(end, -coasting_kmhs(middle, ground), length), braking_from_kmh))
            tops[index] = top
        return tops

    def drive(
        self,
        entry_kmh: float,
        running_kmh: float = inf,
        least_kmh: list[float] | None = None,
        pause_s: float = 0,
    ) -> Work[RunProfile]:
        """Works out the run, flat out unless `running_kmh` is given.

        `least_kmh` comes from `run_up`. `pause_s` is what is left of a pause after braking.
        """
        coasting_kmhs, style, most = self.model.coasting_kmhs, self.style, self.most_kmh
        tops = most if running_kmh == inf else (yield from self._power_up_to(running_kmh))
        run_away_kmh = RUN_AWAY_SHARE * running_kmh + RUN_AWAY_KMH
        speed, pause_s = min(entry_kmh, most[0]), pause_s * bool(style.pause_s)
        speeds_kmh, phases = [speed], []
        for edge, cell in enumerate(self.course.cells, 1):
            if edge % CELLS_AT_A_TIME == 1:
                yield
            length, ground, _ = cell
            least = least_kmh[edge] if least_kmh else 0.0
            top, cap = max(tops[edge], least), most[edge]
            coasting = coasting_kmhs(
                (speed + _after(speed, coasting_kmhs(speed, ground), length)) / 2, ground
            )
            end = coasted = _after(speed, coasting, length)
            phase, nearly = Phase.COAST, NEARLY_COASTING_KMHS * length / (speed + 1)
            if end < top - nearly and (after_pause := 1 - pause_s * speed / length) > 0:
                end = self._powered_kmh(cell, speed, coasting, top, after_pause)
                phase, end = (Phase.POWER, end) if end < top else (Phase.HOLD, top)
            elif end > run_away_kmh and end > least:
                slowed = _after(speed, min(coasting - style.brake_kmhs, -LEAST_SLOWING_KMHS), length)
                end = max(run_away_kmh, least, slowed)
                phase = Phase.BRAKE if end == slowed else Phase.HOLD_BACK
            if end > cap:
                phase, end = Phase.BRAKE if cap < speed - nearly else Phase.HOLD_BACK, cap
            elif end < CRAWL_KMH:
                end = min(CRAWL_KMH, cap)
            if end < coasted - nearly and style.pause_s:
                pause_s = style.pause_s + COMING_OFF_S
            elif pause_s:
                pause_s = max(pause_s - 2 * length / (speed + end or CRAWL_KMH), 0)
            speeds_kmh.append(speed := end)
            phases.append(phase)
        return RunProfile(speeds_kmh, (yield from self._times_s(speeds_kmh, phases)), phases, pause_s)

    def _powered_kmh(self, cell: Cell, speed: float, coasting_kmhs: float, top: float, share: float) -> float:
        """The speed at the end of a cell, with full power for this share of it."""
        model, full = self.model, self.model.info.notches.power
        guess = _after(speed, coasting_kmhs + model.traction_kmhs(full, speed), cell.length)
        middle = (speed + min(guess, top)) / 2
        kmhs = model.coasting_kmhs(middle, cell.ground) + share * model.traction_kmhs(full, middle)
        return _after(speed, kmhs, cell.length)

    def _times_s(self, speeds_kmh: list[float], phases: list[Phase]) -> Work[list[float]]:
        """The time at each edge, with what a real train loses by wandering under a limit or over-braking."""
        times_s, cells, short_share, short_for_s = [0.0], self.course.cells, 0.0, 0.0
        for index, phase in enumerate(phases):
            if (index + 1) % (3 * CELLS_AT_A_TIME) == 0:
                yield
            entry, end = speeds_kmh[index], speeds_kmh[index + 1]
            cell_s = seconds = 2 * cells[index].length / (entry + end or CRAWL_KMH)
            if phase is Phase.BRAKE:
                short_for_s = 0.0
            else:
                if 0 < end == self.most_kmh[index + 1]:
                    seconds += cell_s * WANDER_LOST * self.style.wander_kmh(end) / end
                if index and phases[index - 1] is Phase.BRAKE:
                    short_share, short_for_s = self._undershoot(
                        cells[index - 1], speeds_kmh[index - 1], entry
                    )
                if short_for_s > 0:
                    seconds += short_share * min(cell_s, short_for_s)
                    short_for_s -= cell_s
            times_s.append(times_s[-1] + seconds)
        return times_s

    def _undershoot(self, last_braked: Cell, entry_kmh: float, end_kmh: float) -> tuple[float, float]:
        """The share of its speed that a train loses while its brake releases, and how long the loss lasts."""
        model, pause_s = self.model, self.style.pause_s
        coasting = model.coasting_kmhs(end_kmh, last_braked.ground)
        braking = max(coasting + (entry_kmh**2 - end_kmh**2) / (2 * last_braked.length), 0)
        short_kmh = braking * (braking / model.service_kmhs * model.brake_delay_s + DECIDE_EVERY_S)
        drop_kmh = min(short_kmh - min(coasting, 0) * pause_s, end_kmh)
        pull_kmhs = max(model.traction_kmhs(model.info.notches.power, end_kmh) + coasting, 0.5)
        lasts_s = pause_s + 1 + drop_kmh / pull_kmhs
        if coasting > 0:  # a descent restores the lost speed
            lasts_s = min(lasts_s, 1 + short_kmh / coasting / 2)
        return short_kmh / (end_kmh - drop_kmh / 2 + CRAWL_KMH), lasts_s
