"""Puts a run together from a config, runs it, and takes it apart in a safe order."""

import gc
import logging
import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec.structs import replace

from bridge.cab.cab import Cab
from bridge.calibrating.overlay import calibrated
from bridge.config import Config, load_catalogue
from bridge.controllers.catalogue import Catalogue
from bridge.daemon.bests import PersonalBests
from bridge.daemon.connections import Connections
from bridge.daemon.daemon import Daemon, Output
from bridge.daemon.loading import FirstRun, GameRun, first_run
from bridge.daemon.log_output import LogOutput
from bridge.daemon.logbook import open_logbook
from bridge.daemon.runs import Runs
from bridge.daemon.terminal_output import TerminalOutput
from bridge.displays.kinds import display_kinds
from bridge.errors import UserError
from bridge.files.places import config_folder
from bridge.files.reading import FORMAT_VERSION
from bridge.links.terminal import has_keyboard
from bridge.links.wiring import Wanted, wire
from bridge.loop import Loop
from bridge.menus import MenuSetup
from bridge.recording.entries import Header
from bridge.recording.writer import Recorder
from bridge.results import Best
lazy from bridge.daemon.emulation_output import EmulationOutput
lazy from bridge.daemon.web_output import WebOutput

log = logging.getLogger(__name__)


def has_screen() -> bool:
    return has_keyboard() and os.isatty(1)


def _named_ports(config: Config, catalogue: Catalogue) -> list[Wanted]:
    ports = wire(config.controllers, config.displays, catalogue, display_kinds(config.bids, config.template))
    for port in ports:
        if port.profile and not port.profile.valve:  # a valve may depend on its own device's calibration
            calibrated(port.profile)  # so that a bad file stops the start, and not the drive
        if port.link == "terminal" and not has_keyboard():
            raise UserError("--controller keyboard needs a terminal on standard input. Run it from one.")
    return ports


def _with_keyboard(ports: list[Wanted], catalogue: Catalogue, keys_are_emulated: bool) -> list[Wanted]:
    """Adds the terminal's keyboard, with its keys off if we emulate keys: those may land in our window."""
    is_named = any(port.link == "terminal" for port in ports)
    if is_named and keys_are_emulated:
        raise UserError(
            "--controller keyboard would read the keys that --emulate types. "
            "Use another controller, or --emulate joystick."
        )
    if is_named or not has_keyboard() or not (keyboard := catalogue.profiles.get("keyboard")):
        return ports
    if keys_are_emulated:
        keyboard = replace(keyboard, functions={})
        log.info("This terminal's keys are off while keys are emulated. Ctrl-C quits")
    return [*ports, Wanted(profile=keyboard)]


def recording_header(first: FirstRun, cab: Cab, menu: MenuSetup, bests: tuple[Best, ...] | None) -> Header:
    game = first.run.source.setup if isinstance(first.run, GameRun) else None
    return Header(FORMAT_VERSION, first.scenario, game, menu, bests, cab.is_emulating, cab.units)


def run(config: Config, loop: Loop, more_outputs: Sequence[Output] = (), *, keeps_bests: bool = True) -> None:
    first, catalogue = first_run(config), load_catalogue(config)
    ports = _named_ports(config, catalogue)
    # If no screen can show the menu, a long press does not open it, and goes to the emulated game instead.
    menu = MenuSetup(
        first.selection, opens_by_holding=not config.emulate or config.web is not None or has_screen()
    )
    cab = Cab(first.run.source, menu, config.shown_units)

    with loop.stopped_by_signals(), open_logbook() as logbook:
        with ExitStack() as stack:
            bests = (
                stack.enter_context(closing(PersonalBests(config_folder() / "bests.toml")))
                if keeps_bests
                else None
            )
            runs = Runs(config, cab, first.run, loop, bests)
            to_beat = runs.enter_contest()
            outputs = [runs, LogOutput(), *more_outputs]  # `runs` first: a game hears of a move first
            links = stack.enter_context(ExitStack())  # closed late, so that no emulated key reaches the shell
            keys_are_emulated, recorder = False, None
            if config.web is not None:
                outputs.append(stack.enter_context(closing(WebOutput(str(config.web)))))
            if config.emulate or config.gadget:
                emulation = stack.enter_context(closing(EmulationOutput(config, cab)))
                outputs.append(emulation)
                keys_are_emulated = emulation.types_keys
            ports = _with_keyboard(ports, catalogue, keys_are_emulated)
            if config.record:
                recorder = Recorder(Path(config.record), recording_header(first, cab, menu, to_beat))
                stack.callback(recorder.close)
            del first  # a large route is freed now, and not in the middle of a tick
            daemon = Daemon(cab, loop, outputs, recorder)
            runs.begin(recorder)
            connections = Connections(ports, catalogue, loop, daemon, discover=not config.controller)
            links.callback(connections.close)
            if has_screen():
                outputs.append(stack.enter_context(closing(TerminalOutput(connections, logbook))))
            stack.callback(runs.close)  # first, so that a game has its brake soonest
            gc.freeze()  # so that no collection walks every module in the middle of a tick
            daemon.run(connections, config.duration)
        runs.report(log_was_hidden=has_screen())
