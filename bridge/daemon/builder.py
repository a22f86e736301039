"""Builds a run of our own train in a process of its own.

Reading and laying out a large route takes seconds, some of them in single calls that hold the interpreter's
lock. So the daemon's thread only moves blocks of bytes: see simulation/physics/packed.py.
"""

import os
import pickle
import subprocess
import sys
from array import array
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import json
from msgspec.structs import replace

from bridge.errors import UserError
from bridge.files.places import built_in_or_file
from bridge.simulation.engine import Duty, Engine
from bridge.simulation.physics.loading import BUILT_IN_TRAINS, AnyTrain, is_same_train, load_train
from bridge.simulation.physics.model import Slack
from bridge.simulation.railway.route import BUILT_IN_ROUTES, Route, load_route


class LoadedRoute(NamedTuple):
    path: Path
    own_train: str
    json: bytes


class LoadedTrain(NamedTuple):
    path: Path
    changes: dict[str, Any]
    train: AnyTrain


class Order(NamedTuple):
    """A run to build. A route or train given by name is read from file; train "" means the route's own."""

    route: str | LoadedRoute
    train: str | LoadedTrain
    station: int
    slack: Slack
    autodrive: bool
    changes: dict[str, Any]  # from `--set`; applied only if the train is `changed_train`
    changed_train: str


class Failure(NamedTuple):
    message: str
    files: list[str]  # files whose paths may appear in the message


class Built(NamedTuple):
    order: Order  # with its route and train loaded
    pickled: bytes
    blocks: list[bytearray]

    def engine(self) -> Engine:
        """Unpickles a fresh engine. All the engines share `blocks`, which none of them changes."""
        unpickler = _Unpickler(BytesIO(self.pickled))
        unpickler.blocks = self.blocks
        engine: Engine = unpickler.load()
        return engine


class _Pickler(pickle.Pickler):
    blocks: list[bytearray]

    def persistent_id(self, thing: object) -> tuple[str, int] | None:
        if not isinstance(thing, array):
            return None
        self.blocks.append(bytearray(thing))
        return thing.typecode, len(self.blocks) - 1


class _Unpickler(pickle.Unpickler):
    blocks: list[bytearray]

    def persistent_load(self, reference: Any) -> Any:
        typecode, number = reference
        return memoryview(self.blocks[number]).cast(typecode)


def without_own_train(route: Route) -> Route:
    """The route without its `train`, which may be a local path that a recording must not give away."""
    return replace(route, train="")


def loaded_route(source: str, route: Route) -> LoadedRoute:
    path = built_in_or_file(source, BUILT_IN_ROUTES, "route")
    return LoadedRoute(path, route.train, json.encode(without_own_train(route)))


def loaded_train(source: str, changes: dict[str, Any], train: AnyTrain) -> LoadedTrain:
    return LoadedTrain(built_in_or_file(source, BUILT_IN_TRAINS, "train"), changes, train)


def _build(order: Order) -> Built | Failure:
    loaded, train, files = order.route, order.train, []
    try:
        if isinstance(loaded, str):
            files.append(loaded)
            route = load_route(loaded)
            loaded = loaded_route(loaded, route)
        else:
            route = json.decode(loaded.json, type=Route)
            loaded = loaded._replace(json=b"")  # the daemon already has the JSON
        if isinstance(train, str):
            files.append(source := train or loaded.own_train)
            changes = order.changes if is_same_train(source, order.changed_train) else {}
            train = loaded_train(source, changes, load_train(source, changes))
        engine = Engine(Duty(train.train, order.station, order.slack, order.autodrive).on(route))
    except UserError as error:
        return Failure(str(error), files)
    pickler = _Pickler(pickled := BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.blocks = []
    pickler.dump(engine)
    return Built(order._replace(route=loaded, train=train), pickled.getvalue(), pickler.blocks)


class Builder:
    """One process, for one order. `build` blocks, and `cancel` may be called from any thread."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._is_cancelled = False

    def build(self, order: Order) -> Built | Failure:
        # -P keeps the working directory's files from being imported in place of ours.
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
        pipe = subprocess.PIPE
        try:
            with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
                self._process = process
                assert process.stdin and process.stdout
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, process.pid, 10)
                if self._is_cancelled:
                    process.kill()
                pickle.dump(order, process.stdin, pickle.HIGHEST_PROTOCOL)
                process.stdin.close()
                outcome: Built | Failure = pickle.load(process.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            return Failure(
                "The run did not load, perhaps for lack of memory. Try it with `cabbridge simulate`.", []
            )
        if isinstance(outcome, Built) and isinstance(order.route, LoadedRoute):
            return outcome._replace(order=outcome.order._replace(route=order.route))
        return outcome

    def cancel(self) -> None:
        self._is_cancelled = True
        if self._process:
            self._process.kill()


def serve() -> None:
    pickle.dump(_build(pickle.load(sys.stdin.buffer)), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)


def without_folders(failure: Failure, *more_folders: Path) -> str:
    """The failure's message without folder names, since other people may see the screens or the recording."""
    folders = {str(Path(file).parent) for file in failure.files} | set(map(str, more_folders))
    message = failure.message
    for folder in sorted(folders - {".", "/"}, key=len, reverse=True):
        message = message.replace(f"{folder}/", "")
    return message
