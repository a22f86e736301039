"""`firmware calibrate`: calibrates a needle or a cam switch on a live board, led by the user's keys."""

import shlex
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from msgspec.structs import replace

from bridge.boards.board_file import BoardFile
from bridge.boards.cams import MAX_POSITIONS, notch_counts, position_names
from bridge.boards.parts import CamPart, LeverPart, NeedlePart
from bridge.boards.port import BAUD, UNPLUGGED, open_port
from bridge.boards.sketch import fingerprint, needle_names
from bridge.boards.storing import store_rows
from bridge.boards.walks import CamWalk, NeedleWalk, Walk, printed_readings
from bridge.boards.wiring import lever_calibration
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.protocols import make_decoder
from bridge.displays.cab_line import BOOT_QUIET_S
from bridge.errors import UserError, say, suggest
from bridge.handles import USUAL_NOTCHES, Notches
from bridge.links.link import Link
from bridge.links.outbox import Outbox
from bridge.links.terminal import TerminalKeys, has_keyboard
from bridge.loop import Loop
from bridge.wire import LineSplitter, seal, unseal

ANSWER_WITHIN_S = 5.0
_ASK_EVERY_TICKS = 15
_CLEAR_LINE = "\r\x1b[K"


class _Conversation:
    """Exchanges protocol lines with the board while its own event loop runs."""

    def __init__(self, port: Link, hear: Callable[[list[str], float], None]) -> None:
        self.loop, self._port, self._hear = Loop(), port, hear
        self._outbox, self._lines = Outbox(port, BAUD), LineSplitter()
        self.loop.watch(port.fileno(), self._read)

    def _read(self) -> None:
        try:
            data = b"".join(self._port.read())
        except OSError as error:
            raise UserError(UNPLUGGED) from error
        for fields in filter(None, map(unseal, self._lines.split(data))):
            self._hear(fields, self.loop.now_s())

    def send(self, body: str) -> None:
        with suppress(OSError):  # a port that has gone turns readable, and `_read` reports it
            if self._outbox.has_room(self.loop.now_s()):
                self._outbox.send(seal(body), self.loop.now_s())


def _introduction(port: Link) -> list[str] | None:
    """The fields of the board's `$I`. A board that answers is also told to home its steppers."""
    found: list[list[str]] = []

    def hear(fields: list[str], now_s: float) -> None:
        if fields[0] == "I" and not found:
            found.append(fields)
            talk.send("Z")
            talk.loop.stop()

    def ask() -> None:
        if talk.loop.now_s() >= BOOT_QUIET_S and talk.loop.ticks % _ASK_EVERY_TICKS == 0:
            talk.send("Q")

    talk = _Conversation(port, hear)
    talk.loop.run(ask, ANSWER_WITHIN_S)
    return found[0] if found else None


def _ask[T](question: str, usual: str, parse: Callable[[str], T]) -> T:
    while True:
        print(f"{question} [{usual}] ", end="", flush=True)  # input() would put it on standard error
        try:
            return parse(input().strip() or usual)
        except ValueError as error:
            say(str(error))
        except EOFError:
            raise KeyboardInterrupt from None


def _ask_count(kind: str, usual: int, fewest: int, most: int) -> int:
    def parse(answer: str) -> int:
        if not (answer.isdecimal() and len(answer) < 9 and fewest <= int(answer) <= most):
            raise ValueError(f"Write a number from {fewest} to {most}.")
        return int(answer)

    return _ask(f"How many {kind}?", str(usual), parse)


def _cam_walk(part: CamPart) -> CamWalk:
    known = notch_counts(part.codes) if part.codes else USUAL_NOTCHES
    power = brake = dynamic = 0
    if part.handle in ("power", "combined"):
        power = _ask_count("power notches", known.power, 1, MAX_POSITIONS - 3)
    if part.handle in ("brake", "combined"):
        brake = _ask_count("brake notches, without emergency", known.brake, 1, MAX_POSITIONS - 2 - power)
    if part.handle == "power":
        dynamic = _ask_count("dynamic brake notches", known.dynamic, 0, MAX_POSITIONS - 1 - power)
    return CamWalk(part, position_names(part.handle, Notches(power, brake, dynamic)))


def _needle_walk(part: NeedlePart, number: int) -> NeedleWalk:
    unit = part.dial_unit.label and f", in {part.dial_unit.label}"
    say(f"List the marks that are printed on the dial{unit}, as in 0 10 20 40, or 0 to 160 by 20.")
    usual = " ".join(f"{reading:.10g}" for reading, _ in part.marks)
    return NeedleWalk(part, number, _ask("Marks?", usual, printed_readings))


def _follow(walk: Walk[Any, Any], port: Link) -> None:
    """Passes the user's keys and the board's lines to the walk, until it is done or the user quits."""
    keyboard = make_decoder(replace(Catalogue(with_users=False).get("keyboard"), functions={}))
    shown = ""

    def advance(step: Callable[..., None], *arguments: object) -> None:
        nonlocal shown
        if walk.done:
            return
        try:
            step(*arguments)
        except ValueError as refusal:
            print(_CLEAR_LINE + str(refusal))
            shown = ""
        if walk.done:
            talk.loop.stop()

    def read_keys() -> None:
        try:
            data = b"".join(keys.read())
        except OSError:  # the terminal has gone
            data = b"q"
        for report in keyboard.split(data):
            keyboard.read(report, talk.loop.now_s())
            if keyboard.handles.buttons == ("q",):
                return talk.loop.stop()
            advance(walk.press, *keyboard.handles.buttons)
        return None

    def tick() -> None:
        nonlocal shown
        if not walk.done:
            talk.send(walk.request())
            if walk.prompt() != shown:
                shown = walk.prompt()
                print(_CLEAR_LINE + shown, end="", flush=True)

    talk = _Conversation(port, lambda fields, now_s: advance(walk.hear, fields, now_s))
    with talk.loop.stopped_by_signals(), closing(TerminalKeys()) as keys:
        talk.loop.watch(keys.fileno(), read_keys)
        say(walk.HELP, "b goes back, s skips one, and q leaves without saving.")
        try:
            talk.loop.run(tick)
        finally:
            print(_CLEAR_LINE, end="", flush=True)


def _part_to_calibrate(board: BoardFile, name: str, port_path: str) -> NeedlePart | CamPart:
    choices = {each: part for each, part in board.parts.items() if isinstance(part, NeedlePart | CamPart)}
    if name in choices:
        return choices[name]
    if isinstance(lever := board.parts.get(name), LeverPart):
        command = lever_calibration(lever, port_path)
        raise UserError(f"{name} is a lever, which the computer calibrates. Run: {command}")
    remedy = suggest(name, choices) if choices else "It has none."
    raise UserError(f"{board.path} has no needle or cam switch named {name!r}. {remedy}")


def calibrate_part(board: BoardFile, name: str, port_path: str) -> None:
    part = _part_to_calibrate(board, name, port_path)
    if not has_keyboard():
        raise UserError("Calibrating takes your keys, so it needs a terminal.")
    flash = shlex.join(["cabbridge", "firmware", "flash", str(board.path), port_path])
    with open_port(port_path, BAUD) as port:
        say(f"Waiting for the board on {port_path}")
        if (introduction := _introduction(port)) is None:
            raise UserError(f"The board on {port_path} does not answer. Check the port, and run: {flash}")
        if introduction[4:5] != [str(fingerprint(board))]:
            raise UserError(f"The board on {port_path} does not have the parts of {board.path}. Run: {flash}")
        walk: Walk[Any, Any]
        walk = (
            _cam_walk(part)
            if isinstance(part, CamPart)
            else _needle_walk(part, needle_names(board).index(name) + 1)
        )
        _follow(walk, port)
    if not walk.done:
        raise UserError(f"Stopped early. {board.path} is unchanged.")
    store_rows(board.path, name, walk.KEY, walk.rows)
    say(*filter(None, [f"Wrote {len(walk.rows)} {walk.KEY} to {board.path}.", walk.advice()]))
    say(f"Calibrate any other parts, and then finish with: {flash}")
