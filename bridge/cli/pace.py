"""`cabbridge pace`."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from bridge.cli.options import add_railway_options, number, settings
from bridge.config import Config, load_scenario
from bridge.errors import UserError, printable
from bridge.simulation.driving.pace import advise, from_figures
from bridge.simulation.railway.route import BUILT_IN_ROUTES, load_route
from bridge.simulation.railway.timetable import Timetable, find_station
from bridge.units import clock_text

FIGURES = ("flat_out", "pass_speed", "spare", "coast")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("origin", nargs="?", metavar="FROM", help="a station where the train stops")
    parser.add_argument("to", nargs="?", metavar="TO", help="a station that it then passes")
    parser.add_argument(
        "--early", type=number(0, 600), default=0.0, metavar="S", help="leave this much early"
    )
    parser.add_argument(
        "--coast", type=number(0.1, 600), metavar="S", help="how long to coast, leaving on time"
    )
    add_railway_options(parser)
    figures = parser.add_argument_group("from figures alone, with --coast")
    figures.add_argument(
        "--flat-out", type=number(1, 3600), metavar="S", help="the section's time at full power"
    )
    figures.add_argument(
        "--pass-speed", type=number(1, 600), metavar="SPEED", help="at its end, in km/h or --units"
    )
    figures.add_argument(
        "--spare", type=number(-600, 600), metavar="S", help="what the timetable allows beyond"
    )


def _from_figures(arguments: Namespace) -> None:
    if missing := [f"--{name.replace('_', '-')}" for name in FIGURES if getattr(arguments, name) is None]:
        raise UserError(f"Give FROM and TO, or else add {' and '.join(missing)}.")
    spare_s, coast_s, early_s = arguments.spare, arguments.coast, arguments.early
    if spare_s + early_s < 0:
        raise UserError(f"The time cannot be made: flat out is {-spare_s - early_s:g} s too slow.")
    if spare_s + early_s == 0:
        print("There is no time to spare: keep full power.")
        return
    if not spare_s < coast_s < arguments.flat_out + spare_s:
        raise UserError(
            f"--coast must be longer than the {spare_s:g} s to spare, and shorter than the section."
        )
    pattern = from_figures(arguments.pass_speed, spare_s, coast_s, early_s)
    # The formula gives a share of the passing speed, so it holds in any unit.
    speed = f"{round(pattern.coast_kmh, 1):g} {settings(arguments).shown_units.speed.symbol}"
    print(f"Full power to {speed}, coast for {pattern.coast_s:g} s, then full power.")


def _settings_with_the_station(arguments: Namespace) -> Config:
    """The settings, on a route that has the origin. Without --route, every built-in route is tried too."""
    config = settings(arguments)
    others = [] if arguments.route else [path.stem for path in sorted(BUILT_IN_ROUTES.glob("*.toml"))]
    for name in (config.route, *others):
        if any(each.name.casefold() == arguments.origin.casefold() for each in load_route(name).stations):
            arguments.route = name
            return settings(arguments)
    return config


def _clock(seconds: float) -> str:
    tenths = round(seconds * 10)
    return f"{clock_text(tenths // 10)}.{tenths % 10}"


def _from_physics(arguments: Namespace) -> None:
    if arguments.to is None or any(getattr(arguments, name) is not None for name in FIGURES[:3]):
        raise UserError("Give either FROM and TO, or --flat-out, --pass-speed, --spare and --coast.")
    config = _settings_with_the_station(arguments)
    scenario, speed_text = load_scenario(config), config.shown_units.speed.text
    clear_route = replace(scenario.route, signals=(), train_ahead=None)
    timetable = Timetable(clear_route, arguments.origin)
    to = printable(scenario.route.stations[find_station(scenario.route, arguments.to)].name)
    advice = advise(scenario.train, clear_route, timetable, arguments.to, arguments.early, arguments.coast)
    leave_s, run = advice.leave_s, advice.run
    if not advice.can_be_made:
        late_s = leave_s + run.seconds - advice.due_s
        raise UserError(
            f"The time cannot be made: flat out, {scenario.train.name} passes {to} {late_s:.1f} s late."
        )
    print(f"{_clock(leave_s)}  Leave {printable(timetable.origin.name)} at full power, brake already off.")
    if run.coast_s:
        coast_from_s, speed = leave_s + run.coast_from_s, speed_text(run.coast_kmh, 1)
        print(f"{_clock(coast_from_s)}  At {speed}, coast for {round(run.coast_s, 1):g} s.")
        print(f"{_clock(coast_from_s + run.coast_s)}  Full power.")
    keeping = ", keeping just under the limits" if run.limited else ""
    due = clock_text(advice.due_s)
    print(
        f"{_clock(leave_s + run.seconds)}  Pass {to} at {speed_text(run.pass_kmh, 1)}{keeping} (due {due})."
    )


def main(arguments: Namespace) -> None:
    (_from_physics if arguments.origin else _from_figures)(arguments)
