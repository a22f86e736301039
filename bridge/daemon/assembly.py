"""Puts a run together from a config, runs it, and takes it apart in a safe order."""

import gc
import logging
import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bridge.cab.cab import Cab
from bridge.calibrating.overlay import calibrated
from bridge.config import Config, load_catalogue, load_scenario
from bridge.controllers.catalogue import Catalogue
from bridge.daemon.connections import Connections
from bridge.daemon.daemon import Daemon, LogOutput, Output
from bridge.daemon.logbook import open_logbook
from bridge.daemon.terminal_output import TerminalOutput
from bridge.displays.kinds import display_kinds
from bridge.errors import UserError
from bridge.games.loading import load_game
from bridge.games.setup import Endpoint, GameSetup
from bridge.games.train import GameTrain
from bridge.links.terminal import has_keyboard
from bridge.links.wiring import Wanted, wire
from bridge.loop import Loop
from bridge.recording.writer import Recorder
from bridge.simulation.engine import Engine, Scenario
from bridge.views.captions import totals_text
lazy from bridge.daemon.emulation_output import EmulationOutput
lazy from bridge.daemon.game_output import GameOutput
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
    """Emulated keys go to the window with the focus, which may be ours. There they must do nothing."""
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


class _Chosen(NamedTuple):
    train: Engine | GameTrain
    recorded: Scenario | GameSetup
    endpoint: Endpoint = Endpoint()


def _source(config: Config) -> _Chosen:
    if config.game is None:
        return _Chosen(Engine(scenario := load_scenario(config)), scenario)
    setup, endpoint = load_game(config.game, config.games, emulating=bool(config.emulate))
    return _Chosen(GameTrain(setup), setup, endpoint)


def run(config: Config, loop: Loop, more_outputs: Sequence[Output] = ()) -> None:
    source, catalogue = _source(config), load_catalogue(config)
    ports = _named_ports(config, catalogue)
    cab, outputs = Cab(source.train), [LogOutput(), *more_outputs]

    with loop.stopped_by_signals(), open_logbook() as logbook:
        with ExitStack() as stack:
            links = stack.enter_context(ExitStack())  # closed last, so that no emulated key reaches the shell
            keys_are_emulated, recorder = False, None
            if config.web is not None:
                outputs.append(stack.enter_context(closing(WebOutput(str(config.web)))))
            if config.emulate or config.gadget:
                emulation = stack.enter_context(closing(EmulationOutput(config, cab)))
                outputs.append(emulation)
                keys_are_emulated = emulation.types_keys
            ports = _with_keyboard(ports, catalogue, keys_are_emulated)
            if config.record:
                recorder = stack.enter_context(closing(Recorder(Path(config.record), source.recorded)))
            daemon = Daemon(cab, loop, outputs, recorder)
            if isinstance(source.recorded, Scenario):
                log.info("%s on %s", source.recorded.train.name, source.recorded.route.name)
            connections = Connections(ports, catalogue, loop, daemon, discover=not config.controller)
            links.callback(connections.close)
            if has_screen():
                outputs.append(stack.enter_context(closing(TerminalOutput(connections, logbook))))
            if isinstance(source.train, GameTrain):  # first to hear of a move, and first to be closed
                game = GameOutput(source.train, source.endpoint, cab, loop, recorder)
                outputs.insert(0, stack.enter_context(closing(game)))
            gc.freeze()  # so that no collection walks a long route in the middle of a tick
            daemon.run(connections, config.duration)
        if isinstance(source.train, Engine):
            log.info("%s", totals_text(source.train.judge.totals()))
