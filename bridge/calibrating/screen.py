"""The guided calibration in a terminal, or as plain lines on a pipe."""

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from bridge.calibrating.flow import Flow, Stage
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.prompts import label
from bridge.calibrating.sampler import Sample, analog_places, place_name
from bridge.controllers.curve import FULL_SCALE, Bands, bands
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Place
from bridge.errors import printable
from bridge.handles import brake_label, power_label
from bridge.views.widgets import bar

MAX_BAR_WIDTH = 100
_ACTIVITY = {Stage.MEASURING: "measuring: keep still", Stage.TRYING: "new calibration"}


class CalibrationView:
    """Prints the flow's lines, with a live bar on a terminal. A pipe gets the try-out's notch changes."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._live = Live(console=self._console, auto_refresh=False, transient=True)
        self._first: Sample = {}
        self._said = ""
        if self._console.is_interactive:
            self._live.start()

    def close(self) -> None:
        self._say_lines()
        if self._live.is_started:
            self._live.stop()

    def _say_lines(self) -> None:
        while self._flow.lines:
            self._console.print(printable(self._flow.lines.popleft()))

    def show(self) -> None:
        self._say_lines()
        flow = self._flow
        self._first = self._first or flow.sampler.latest
        if self._live.is_started and flow.stage is not Stage.LISTENING:
            self._live.update(self._picture(), refresh=True)
        elif flow.stage is Stage.TRYING and (level := self._level()) not in (self._said, "-"):
            self._said = level
            self._console.print(f"    now {level}")

    def _notch(self, role: Role) -> int | None:
        power, brake, reverser, _ = self._flow.sampler.decoder.handles
        handle = None if power is None or brake is None else power - brake
        return {"power": power, "brake": brake, "reverser": reverser, "handle": handle}[role]

    def _level(self) -> str:
        task, decoder = self._flow.task, self._flow.sampler.decoder
        if isinstance(task, LeverTask):
            if decoder.broken_lever == task.role:
                return "outside its travel"
            notch = self._notch(task.role)
            return "-" if notch is None else label(task.role, notch, decoder.notches)
        power, brake, _, buttons = decoder.handles
        if power is None or brake is None:
            return "-"
        return printable(" ".join([power_label(power), brake_label(brake, decoder.notches), *buttons]))

    def _watched(self, task: LeverTask) -> Place | None:
        """The input to show on the bar: the lever's or, until that is known, the one that moved furthest."""
        latest = self._flow.sampler.latest
        moves = {at: abs(latest[at] - self._first.get(at, 0)) for at in analog_places(task.profile, [latest])}
        moving = max(moves, key=moves.__getitem__, default=None)
        if task.visits or moving is None or (task.at in moves and moves[moving] < FULL_SCALE / 10):
            return task.at
        return moving

    def _picture(self) -> Group:
        flow, task, sampler = self._flow, self._flow.task, self._flow.sampler
        activity = (f"   {_ACTIVITY.get(flow.stage, '')}", "yellow")
        if not isinstance(task, LeverTask):
            held = " ".join(str(place) for place in sampler.latest if str(place).startswith("key"))
            shown = self._level() if flow.stage is Stage.TRYING or sampler.profile.words else held
            return Group(Text.assemble("\n", (shown, "bold"), activity))
        at, width = self._watched(task), min(self._console.width, MAX_BAR_WIDTH)
        if at is None or (reading := sampler.latest.get(at)) is None:
            return Group(Text("\nNo reading yet. Move the lever."))
        status = Text(f"{place_name(at, sampler.profile)}  raw {reading:5.1f}")
        visited = {min(visit.centre / FULL_SCALE, 0.999): "yellow" for visit in task.visits if visit.position}
        rows = [Text(), bar(reading / FULL_SCALE, width, "cyan", visited)]
        if (lever := sampler.profile.levers().get(task.role)) and lever.at == at:
            rows.append(self._strip(task.role, bands(task.role, lever, sampler.decoder.notches), width))
            status.append("  level " if flow.stage is Stage.TRYING else "  level until now ")
            status.append(self._level(), "bold")
        return Group(*rows, status.append(*activity))

    def _strip(self, role: Role, curve: Bands, width: int) -> Text:
        """A row that names each notch under its own stretch of the bar."""
        ends = [0, *(min(max(round(edge / FULL_SCALE * width), 0), width) for edge in curve.edges), width]
        strip, current = Text(), self._notch(role)
        for band, notch in enumerate(curve.positions):
            if cells := ends[band + 1] - ends[band]:
                name = label(role, notch, self._flow.sampler.decoder.notches)
                style = "bold black on green" if notch == current else f"white on grey{(23, 35)[band % 2]}"
                strip.append("|" + (name if len(name) < cells else "").center(cells - 1), style)
        return strip
