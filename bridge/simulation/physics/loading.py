"""Reads a train, built in or from a file, and builds its model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bridge.errors import UserError, blamed_on, suggest
from bridge.files.places import built_in_or_file
from bridge.files.reading import read_toml
from bridge.files.validation import validate
from bridge.simulation.physics.advtrains import AdvtrainsModel, AdvtrainsTrain
from bridge.simulation.physics.electric.model import ElectricModel
from bridge.simulation.physics.electric.train import ElectricTrain
from bridge.simulation.physics.freight.train import FreightTrain
from bridge.simulation.physics.model import Start, TrainModel
from bridge.simulation.physics.track import Track

AnyTrain = ElectricTrain | AdvtrainsTrain | FreightTrain

BUILT_IN_TRAINS = Path(__file__).with_name("trains")
_MODELS: dict[str, type[AnyTrain]] = {
    "electric": ElectricTrain,
    "advtrains": AdvtrainsTrain,
    "freight": FreightTrain,
}


def load_train(name: str, changes: Mapping[str, Any] = {}) -> AnyTrain:
    """`changes` replace keys of the file."""
    path = built_in_or_file(name, BUILT_IN_TRAINS, "train")
    tables = read_toml(path)
    model = str(tables.get("model", "electric"))
    if model not in _MODELS:
        raise UserError(f"{path}: model: '{model}' is not allowed. {suggest(model, _MODELS)}")
    validate(tables, _MODELS[model], path)
    with blamed_on("set"):
        return validate(tables | dict(changes), _MODELS[model], f"train {name}, as set")


def build_model(train: AnyTrain, track: Track, start: Start) -> TrainModel:
    if isinstance(train, ElectricTrain):
        return ElectricModel(train, track, start)
    if isinstance(train, AdvtrainsTrain):
        return AdvtrainsModel(train, start)
    from bridge.simulation.physics.freight.model import FreightModel  # only this one needs numpy

    return FreightModel(train, track, start)
