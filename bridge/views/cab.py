"""Draws the terminal cab. It fits 80 by 24."""

from rich.console import ConsoleDimensions, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from bridge.errors import printable
from bridge.frame import CabFrame, Guidance, Lamp
from bridge.handles import REVERSE, REVERSER_NAMES, brake_label, power_label
from bridge.units import Units, clock_text
from bridge.views.captions import captions, close_up_place, guidance_text
from bridge.views.coupler_strip import coupler_strip
from bridge.views.notices import KEY_SYMBOLS
from bridge.views.overlay import draw_sheet
from bridge.views.screen import Screen
from bridge.views.sheets import menu_hint, sheet
from bridge.views.widgets import FirstThatFits, bar, big_number, close_up, ladder

MAX_WIDTH = 110
CAB_ROWS, STRIP_ROWS = 13, 5
CYLINDER_SCALE_KPA = 500
STANDING_KMH = 0.1  # a standing freight train's head stirs a little as its slack settles
LAMPS = {
    Lamp.DOORS_CLOSED: ("DOORS", "green"),
    Lamp.EMERGENCY: ("EB", "red"),
    Lamp.ATC_BRAKE: ("ATC", "dark_orange"),
    Lamp.ATS_WARNING: ("ATS", "yellow"),
    Lamp.ATS_BRAKE: ("TRIP", "red"),
    Lamp.OVERSPEED: ("OVER", "red"),
    Lamp.INTERLOCK: ("LOCK", "yellow"),
    Lamp.HORN: ("HORN", "cyan"),
}
OWN_TRAIN_FUNCTIONS = ("doors", "acknowledge", "pause", "restart")
KEY_GROUPS = {
    "drive": ("toward_power", "toward_brake"),
    "power +/-/off": ("power_up", "power_down", "power_off"),
    "brake +/-/off": ("brake_up", "brake_down", "brake_off"),
    "EB": ("emergency",),
    "reverser": ("reverser_forward", "reverser_back"),
    "horn": ("horn",),
    "doors": ("doors",),
    "ATS": ("acknowledge",),
    "pause": ("pause",),
    "restart": ("restart",),
    "menu": ("menu",),
    "quit": ("quit",),
}


def _line(*parts: str | Text | tuple[str, str]) -> Text:
    return Text.assemble(*parts, no_wrap=True, overflow="ellipsis")


def _speed(kmh: float | None, units: Units, unknown: str = "-") -> str:
    return unknown if kmh is None else units.speed.figure(kmh)


def _pressure(kpa: float | None, units: Units) -> str:
    return "-" if kpa is None else units.pressure.figure(kpa)


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.0f}"


def _speed_colour(frame: CabFrame) -> str:
    if frame.lamps & Lamp.OVERSPEED:
        return "bright_red"
    too_fast_for_ahead = (
        frame.permitted_kmh is not None and abs(frame.speed_kmh or 0) > frame.permitted_kmh + 0.5
    )
    return "bright_yellow" if too_fast_for_ahead else "bright_green"


def _limits(frame: CabFrame) -> Table:
    units, limits = frame.units, Table.grid(padding=(0, 1))
    limits.add_column(style="dim")
    limits.add_column(no_wrap=True)
    atc = "" if frame.atc_kmh is None else f"  ATC {_speed(frame.atc_kmh, units)}"
    limit = _speed(frame.limit_kmh, units, "-" if frame.game else "none")  # a game may just not say
    limits.add_row("Limit", _line((limit, "bold red"), atc))
    coming = _speed(frame.next_limit_kmh, units)
    if frame.next_limit_m is not None:
        coming = f"{_speed(frame.next_limit_kmh, units, 'none')} in {units.distance_text(frame.next_limit_m)}"
    limits.add_row("Next", coming)
    braking = f", braking {units.distance_text(frame.braking_m)}" if frame.braking_m else ""
    limits.add_row(
        "Permitted", "-" if frame.permitted_kmh is None else _speed(frame.permitted_kmh, units) + braking
    )
    return limits


def _next_call(frame: CabFrame) -> Group:
    distance_text = frame.units.distance_text
    if call := next(iter(frame.timetable), None):
        due = "" if call.arrive_s is None else f" {clock_text(call.arrive_s)}"
        later_stop = "" if call.stops or frame.stop_m is None else f"Stop in {distance_text(frame.stop_m)}"
        return Group(
            _line(("Stop " if call.stops else "Pass ", "dim"), (printable(call.name), "bold")),
            _line((distance_text(call.position_m - (frame.position_m or 0)), "bold cyan"), due),
            _line((later_stop, "dim")),
        )
    if frame.stop_m is None:
        return Group(Text("Stop -" if frame.game else "No stop ahead", "dim"))
    name = _line(("Stop ", "dim"), (printable(frame.stop_name or ""), "bold"))
    return Group(name, _line((distance_text(frame.stop_m), "bold cyan")))


def _figures(frame: CabFrame) -> Table:
    row, units = Table.grid(padding=(0, 2), expand=True), frame.units
    for width, ratio in (20, None), (None, 3), (None, 2):
        row.add_column(width=width, ratio=ratio, no_wrap=True)
    speed = "---" if frame.speed_kmh is None else f"{units.speed.of(abs(frame.speed_kmh)):5.1f}"
    row.add_row(
        big_number(speed, f" {units.speed.symbol}", _speed_colour(frame)), _limits(frame), _next_call(frame)
    )
    return row


def _guide(guidance: Guidance, units: Units, width: int) -> Text:
    words = guidance_text(guidance, units) or units.distance_text(-guidance.error_m)
    must_wait = guidance.wait_s or guidance.is_off_box
    return _line(
        ("Mark     ", "dim"),
        close_up(close_up_place(guidance), max(width - 36, 9)),
        (f" {words}", "bold yellow" if must_wait else "bold green"),
    )


def _direction(frame: CabFrame) -> Text:
    """The reverser, or a warning that the train moves backward without it. The speed has no sign."""
    if (frame.speed_kmh or 0) < -STANDING_KMH and frame.reverser != REVERSE:
        return Text("▼ BACK", "bold white on red")
    return Text("" if frame.reverser is None else REVERSER_NAMES[frame.reverser])


def _gauges(frame: CabFrame, width: int) -> Table:
    notches, units, bar_width = frame.train.notches, frame.units, width - 22
    top_kmh = frame.train.top_speed_kmh * 1.1
    marks = {
        kmh / top_kmh: colour
        for kmh, colour in ((frame.permitted_kmh, "yellow"), (frame.limit_kmh, "red"))
        if kmh is not None
    }
    powers = [power_label(notch) for notch in range(-notches.dynamic, notches.power + 1)]
    brakes = [brake_label(notch, notches) for notch in range(notches.emergency + 1)]
    gauges = Table.grid(padding=(0, 1))
    gauges.add_column(style="dim", width=8)
    gauges.add_column(width=bar_width, no_wrap=True)
    gauges.add_column(justify="right", width=11, no_wrap=True)
    speed = bar(abs(frame.speed_kmh or 0) / top_kmh, bar_width, _speed_colour(frame), marks)
    power = ladder(powers, None if frame.power is None else frame.power + notches.dynamic, "cyan", bar_width)
    brake = ladder(brakes, frame.brake, "red" if frame.brake == notches.emergency else "yellow", bar_width)
    cylinder = bar((frame.cylinder_kpa or 0) / CYLINDER_SCALE_KPA, bar_width, "dark_orange", {})
    gauges.add_row("Speed", speed, _direction(frame))
    gauges.add_row("Power", power, f"{_figure(frame.current_a)} A")
    gauges.add_row("Brake", brake, f"pipe {_pressure(frame.pipe_kpa, units)}")
    gauges.add_row("Cylinder", cylinder, f"{_pressure(frame.cylinder_kpa, units)} {units.pressure.symbol}")
    return gauges


def _lamps(frame: CabFrame) -> Text:
    lamps = _line()
    for bit, (label, colour) in LAMPS.items():
        if frame.unknown_lamps & bit:
            lamps.append(f" {label}?", "grey35")
        else:
            lamps.append(f" {label} ", f"bold black on {colour}" if frame.lamps & bit else "grey42 on grey15")
        lamps.append(" ")
    if signal := next((marker for marker in frame.ahead if marker.kind == "signal"), None):
        colour = "yellow" if signal.kmh or signal.caution else "green" if signal.kmh is None else "red"
        aspect = f"{_speed(signal.kmh, frame.units)} " if signal.kmh else ""
        lamps.append_text(
            _line(
                (f" ● {aspect}", colour),
                frame.units.distance_text(signal.position_m - (frame.position_m or 0)),
            )
        )
    return lamps


def _keys(functions: dict[str, str], width: int) -> list[Text]:
    lines = [Text()]
    if "quit" not in functions.values():
        functions = functions | {"Ctrl-C": "quit"}
    for label, group in KEY_GROUPS.items():
        keys = [
            KEY_SYMBOLS.get(key, key) for each in group for key, does in functions.items() if does == each
        ]
        if keys:
            entry = Text.assemble((printable(" ".join(keys)), "bold"), (f" {label}  ", "dim"))
            if len(lines[-1]) + len(entry) > width:
                lines.append(Text())
            lines[-1] += entry
    return lines


def _handles(frame: CabFrame, name: str) -> str:
    """A controller's handle positions as text, in its own notches."""
    controller = next((each for each in frame.controllers if each.name == name), None)
    if controller is None or controller.notches is None:
        return ""
    power = "" if controller.power is None else f"{power_label(controller.power)} "
    return power + (
        "" if controller.brake is None else f"{brake_label(controller.brake, controller.notches)} "
    )


def draw_cab(screen: Screen, size: ConsoleDimensions) -> RenderableType:
    """The cab. Where long notices would run off the screen, the coupler strip and the keys' help make way."""
    return FirstThatFits((_cab(screen, size, is_crowded) for is_crowded in (False, True)), size.height)


def _cab(screen: Screen, size: ConsoleDimensions, is_crowded: bool) -> RenderableType:
    frame, width = screen.frame, max(min(size.width, MAX_WIDTH), 50)
    inside = width - 4
    keys = _keys(
        {key: does for key, does in screen.keys.items() if not (frame.game and does in OWN_TRAIN_FUNCTIONS)},
        width,
    )
    spare_rows = size.height - CAB_ROWS - len(screen.devices) - bool(screen.note) - len(keys)
    if is_crowded:
        keys, spare_rows = [], 0
    strip = coupler_strip(frame.couplers, inside) if frame.couplers and spare_rows >= STRIP_ROWS else Text()
    guide = _guide(frame.guidance, frame.units, inside) if frame.guidance else Text()
    parts: list[RenderableType] = [_figures(frame), guide, _gauges(frame, inside), strip, _lamps(frame)]
    notice, cue, report = map(printable, captions(frame))
    warning = Text(notice, "bold white on red" if frame.fault else "yellow")
    parts += [warning if notice else _line((cue, "cyan")), Text(report)]
    if shown := sheet(frame):
        has_advice = frame.guidance and frame.guidance.advice != "end" and not frame.menu
        parts = [draw_sheet(shown, inside), *[guide] * bool(has_advice), *[warning] * bool(notice)]
        keys = [] if frame.menu else keys  # the keys' usual functions are off in the menu
    devices = [
        Text.assemble(
            ("● ", "green" if device.connected else "red"),
            (printable(device.name), "bold"),
            (f" {_handles(frame, device.name)}", "cyan"),
            (printable(device.state), "dim" if device.connected else ""),
        )
        for device in screen.devices
    ]
    clock = "" if frame.clock_s is None else clock_text(frame.clock_s)
    title = Text(printable(" · ".join(filter(None, (frame.train.name, frame.route, clock)))), "bold")
    hint = Text(printable(menu_hint(frame)), "default")
    fits_border = len(hint) <= inside - 2
    parts += [] if fits_border else [hint]
    cab = Panel(
        Group(*parts),
        title=title,
        subtitle=hint if fits_border else None,
        width=width,
        border_style="red" if frame.fault else "grey50",
    )
    note = [Text(printable(screen.note), "yellow")] if screen.note else []
    return Group(cab, *keys, *devices, *note)
