"""`calibrate --game`: guides the player through a train's levers, and stores the map. It never moves them."""

import logging
import os
import re
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from msgspec import to_builtins
from msgspec.structs import replace

from bridge.calibrating.game_survey import Seen, Steps, survey_lever, survey_levers, survey_needles
from bridge.config import Config
from bridge.daemon.game_connection import GameConnection
from bridge.errors import UserError, say
from bridge.files.reading import FORMAT_VERSION
from bridge.files.validation import validate
from bridge.files.writing import write_atomically
from bridge.game_state import Cause
from bridge.games.dialogue import Telemetry
from bridge.games.loading import load_game, load_maps, maps_folder
from bridge.games.table import GAMES
from bridge.games.train import GameTrain
from bridge.games.train_map import LeverRole, TrainMap
from bridge.handles import Demand
from bridge.loop import Loop
from bridge.views.game_notices import trouble_text
from bridge.wire import LineSplitter

SETTLE_TICKS = 15  # wait after Enter, so that the state that we read is from after the move
FRESH_POLLS = 2  # polls to wait for too, since the first may have been requested before the move
_NOTHING_SAVED = "Nothing was saved, and any earlier map is intact."


def _survey(telemetry: Telemetry, earlier: TrainMap | None, role: LeverRole | None) -> Steps[TrainMap]:
    tables: dict[str, Any] = to_builtins(earlier or TrainMap(train=telemetry.train))
    if role:
        displaced = {"handle": ("power", "brake"), "power": ("handle",), "brake": ("handle",)}.get(role, ())
        kept = {name: lever for name, lever in tables.get("levers", {}).items() if name not in displaced}
        tables["levers"] = kept | {role: to_builtins((yield from survey_lever(role)))}
    else:
        tables["levers"] = to_builtins((yield from survey_levers()))
        if telemetry.needles_kpa:
            tables["readings"] = tables.get("readings", {}) | (yield from survey_needles())
    return validate(tables, TrainMap, "That map will not do")


class _Guide:
    """Waits for a train, and then takes turns between the survey's prompts and the user's lines."""

    def __init__(self, train: GameTrain, loop: Loop, role: LeverRole | None) -> None:
        self._train, self._loop, self._role = train, loop, role
        self._steps: Steps[TrainMap] | None = None
        self._name = self._said = ""
        self._lines, self._ended = LineSplitter(), False
        self._answers: list[bytes] = []
        self._waited_ticks = self._readings_since_answer = 0
        self._last_reading = train.telemetry
        self.result: TrainMap | None = None

    def _read(self) -> None:
        self._loop.forget(0)  # until another answer is wanted, so that an endless pipe is not read on
        data = os.read(0, 1024)
        self._ended = not data
        self._answers += self._lines.split(data.replace(b"\r", b""))

    def tick(self) -> None:
        train, game = self._train, self._train.frame().game
        if game and game.loss:
            if (
                game.loss.cause is not Cause.CONNECTING
                and (text := trouble_text(game, game.loss)) != self._said
            ):
                self._said = text
                say(text)
        elif self._steps is None:
            self._begin()
        elif train.telemetry.train != self._name:
            raise UserError("The train has changed.")
        elif self._answers:
            self._answer(self._steps)
        elif self._ended:
            raise UserError("Standard input ended before the last answer. Run this from a terminal.")
        else:
            self._loop.watch(0, self._read)

    def _begin(self) -> None:
        dialogue, telemetry = self._train.dialogue, self._train.telemetry
        self._waited_ticks = self._waited_ticks + 1 if telemetry.has_all_controls else 0
        if self._waited_ticks >= SETTLE_TICKS:
            self._name, self._waited_ticks = telemetry.train, 0
            self._steps = _survey(telemetry, dialogue.map_of(self._name), self._role)
            say(f"Mapping {self._name}. Stop the train first. Ctrl-C ends this without saving.")
            say(next(self._steps))

    def _has_settled(self) -> bool:
        """Whether the readings date from after the answer.

        A stale reading shows no move, which the survey would take for the end of the lever's notches.
        """
        reading = self._train.telemetry
        if self._waited_ticks and reading is not self._last_reading and reading.has_all_controls:
            self._readings_since_answer += 1
        self._waited_ticks, self._last_reading = self._waited_ticks + 1, reading
        is_polled = GAMES[self._train.setup.name].transport == "http"
        return self._waited_ticks >= SETTLE_TICKS and self._readings_since_answer >= FRESH_POLLS * is_polled

    def _answer(self, steps: Steps[TrainMap]) -> None:
        if self._has_settled():
            self._waited_ticks = self._readings_since_answer = 0
            answer = self._answers.pop(0).decode(errors="replace").strip()
            try:
                say(steps.send(Seen(answer, self._train.telemetry)))
            except StopIteration as stop:
                self.result = stop.value
                self._loop.stop()


def _save(game: str, train_map: TrainMap) -> Path:
    """Saves the map. The train's name comes from the game, so only plain characters go in the file name."""
    stem = re.sub(r"[^A-Za-z0-9_-]+", "-", train_map.train).strip("-")[:100] or "train"
    own = (path for path, each in load_maps(game).items() if each.train == train_map.train)
    spare = (maps_folder(game) / f"{stem}{f'-{n}' * (n > 1)}.toml" for n in count(1))
    path = next(own, None) or next(each for each in spare if not each.exists())
    write_atomically(path, tomlkit.dumps({"format": FORMAT_VERSION, **to_builtins(train_map)}).encode())
    return path


def calibrate_game(config: Config, spec: str, role: LeverRole | None) -> None:
    if config.game and config.game.partition(":")[0].lower() == spec.lower():
        spec = config.game  # the config file has its address
    setup, endpoint = load_game(spec, config.games)
    train, loop = GameTrain(replace(setup, surveying=True)), Loop()
    if not train.dialogue.needs_map:
        raise UserError(f"{GAMES[setup.name].title} needs no map of its levers. Just run with --game {spec}.")
    logging.getLogger(Loop.__module__).setLevel(logging.ERROR)  # with no train of ours, a stall costs nothing
    guide = _Guide(train, loop, role)
    say(f"Reading the train's controls from {GAMES[setup.name].title}.")

    def tick() -> None:
        train.step(Demand(0, 0), [])
        connection.tick()
        guide.tick()

    with loop.stopped_by_signals(), closing(GameConnection(train, endpoint, loop)) as connection:
        try:
            loop.run(tick)
        except UserError as error:
            raise UserError(f"{error}\n{_NOTHING_SAVED}") from error
    if (found := guide.result) is None:
        say(f"Interrupted. {_NOTHING_SAVED}")
        raise KeyboardInterrupt
    for name, lever in found.levers.items():
        say(f"{name}: {lever.at}, with {' '.join(lever.positions)}")
    say(
        *(f"{name}: {place}" for name, place in found.readings.items()),
        f"Saved in {_save(setup.name, found)}",
    )
    if found.notches is None:
        say("To drive, the map needs both power and the brake. Run this again for the other.")
