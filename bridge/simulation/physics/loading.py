"""Reads a train, built in or from a file, and builds its model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bridge.errors import UserError, blamed_on, quoted, suggest
from bridge.files.places import built_in_or_file
from bridge.files.reading import read_toml
from bridge.files.validation import validate
from bridge.simulation.physics.advtrains import AdvtrainsModel, AdvtrainsTrain
from bridge.simulation.physics.changes import with_changes
from bridge.simulation.physics.electric.model import ElectricModel
from bridge.simulation.physics.electric.train import ElectricTrain
from bridge.simulation.physics.freight.train import FreightTrain
from bridge.simulation.physics.model import Start, TrainModel
from bridge.simulation.physics.track import Track
lazy from bridge.simulation.physics.freight.model import FreightModel  # it needs numpy

AnyTrain = ElectricTrain | AdvtrainsTrain | FreightTrain

BUILT_IN_TRAINS = Path(__file__).with_name("trains")
_MODELS: dict[str, type[AnyTrain]] = {
    "electric": ElectricTrain,
    "advtrains": AdvtrainsTrain,
    "freight": FreightTrain,
}


def load_train(name: str, changes: Mapping[str, Any] = {}) -> AnyTrain:
    """`changes` replace keys of the file, as `--set` does."""
    path = built_in_or_file(name, BUILT_IN_TRAINS, "train")
    tables = read_toml(path)
    model = tables.get("model", "electric")
    if not isinstance(model, str) or model not in _MODELS:
        raise UserError(f"{path}: model: {quoted(model)} is not allowed. {suggest(quoted(model), _MODELS)}")
    validate(tables, _MODELS[model], path)
    with blamed_on("set"):
        return validate(with_changes(tables, changes), _MODELS[model], f"train {name}, as set")


def is_same_train(name: str, other: str) -> bool:
    """Whether two names lead to the same train file. False if either leads to none."""
    try:
        path, other_path = (built_in_or_file(each, BUILT_IN_TRAINS, "train") for each in (name, other))
    except UserError:
        return False
    return path.samefile(other_path)


def build_model(train: AnyTrain, track: Track, start: Start) -> TrainModel:
    if isinstance(train, ElectricTrain):
        return ElectricModel(train, track, start)
    if isinstance(train, AdvtrainsTrain):
        return AdvtrainsModel(train, start)
    return FreightModel(train, track, start)
