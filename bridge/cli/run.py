"""`cabbridge run`."""

import gc
import logging
import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec.structs import replace

from bridge.cli.options import add_controller_option, add_drive_options, load_catalogue, settings
from bridge.cli.scenario import load_scenario
from bridge.config import Config
from bridge.controllers.calibrations import calibrated
from bridge.daemon.connections import Connections
from bridge.daemon.logbook import open_logbook
from bridge.daemon.output import Output
from bridge.daemon.session import Session
from bridge.daemon.terminal_output import TerminalOutput
from bridge.daemon.wiring import Wanted, wire
from bridge.displays.protocols import protocols
from bridge.engine import Engine
from bridge.errors import UserError
from bridge.links.terminal import has_keyboard
from bridge.loop import Loop
from bridge.recording.writer import Recorder

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add_controller_option(parser)
    parser.add_argument("--display", action="append", metavar="[PROTOCOL:]PORT[@BAUD]", help="repeatable")
    parser.add_argument("--web", metavar="[HOST:]PORT", help="serve the cab panel to browsers")
    parser.add_argument("--emulate", metavar="NAME", help="appear to games as another controller")
    parser.add_argument("--record", metavar="FILE", help="record the input, for replay")
    add_drive_options(parser)


def _ignore_keyboard(ports: list[Wanted], named: bool) -> None:
    """Emulated keys go to the window with the focus, which may be ours. There they must do nothing."""
    if named:
        raise UserError(
            "--controller keyboard would read the keys that --emulate types. "
            "Use another controller, or --emulate joystick."
        )
    for port in ports:
        if port.profile and port.link == "terminal":
            port.profile = replace(port.profile, functions={})
            log.info("This terminal's keys are off while keys are emulated. Ctrl-C quits")


def drive(config: Config, loop: Loop, more_outputs: tuple[Output, ...] = ()) -> Engine:
    scenario, catalogue = load_scenario(config), load_catalogue(config)
    engine = Engine(scenario)
    ports = wire(config.controllers, config.displays, catalogue, protocols(config.bids, config.template))
    for port in ports:
        if port.profile and not port.profile.valve:  # a valve may depend on its own device's calibration
            calibrated(port.profile)  # so that a bad file stops the start, and not the drive
    has_keys = any(port.link == "terminal" for port in ports)
    if has_keys and not has_keyboard():
        raise UserError("--controller keyboard needs a terminal on standard input. Run it from one.")
    on_screen = has_keyboard() and os.isatty(1)
    if has_keyboard() and not has_keys and "keyboard" in catalogue.profiles:
        ports.append(Wanted(profile=catalogue.get("keyboard")))

    with loop.stopped_by_signals(), open_logbook() as logbook:
        with ExitStack() as stack:
            outputs = list(more_outputs)
            links = stack.enter_context(ExitStack())  # closed last, so that no emulated key reaches the shell
            if config.web is not None:
                from bridge.daemon.web_output import WebOutput

                outputs.append(stack.enter_context(closing(WebOutput(str(config.web)))))
            if config.emulate:
                from bridge.daemon.emulation_output import EmulationOutput

                emulation = stack.enter_context(closing(EmulationOutput(config.emulate, engine)))
                outputs.append(emulation)
                if emulation.types_keys:
                    _ignore_keyboard(ports, named=has_keys)
            recorder = (
                stack.enter_context(closing(Recorder(Path(config.record), scenario)))
                if config.record
                else None
            )
            session = Session(engine, loop, outputs, recorder)
            log.info("%s on %s", scenario.train.name, scenario.route.name)
            connections = Connections(ports, catalogue, loop, session, discover=not config.controller)
            links.callback(connections.close)
            if on_screen:
                outputs.append(stack.enter_context(closing(TerminalOutput(engine, connections, logbook))))
            gc.freeze()  # so that no collection walks a long route in the middle of a tick
            session.run(connections, config.duration)
        log.info("%s", engine.judge.verdict())
    return engine


def main(arguments: Namespace) -> None:
    drive(settings(arguments), Loop())
