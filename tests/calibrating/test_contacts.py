"""Learning an adapter. The contacts of each notch are the published table's."""

import random

import pytest

from bridge.calibrating.contacts import ContactTask
from bridge.calibrating.store import Store
from bridge.errors import UserError
from tests.bench import SHIPPED
from tests.calibrating.owner import Rehearsal

POWER = {"N": "23", "P1": "13", "P2": "3", "P3": "12", "P4": "2", "P5": "1"}
BRAKE = {"B0": "234", "B1": "134", "B2": "34", "B3": "124", "B4": "24", "B5": "14", "B6": "4"}
BRAKE |= {"B7": "123", "B8": "23", "EB": ""}
BUTTONS = ("A", "B", "C", "SELECT", "START")
INPUTS = ("POWER1", "POWER2", "POWER3", "BRAKE1", "BRAKE2", "BRAKE3", "BRAKE4", *BUTTONS)


def adapter(seed, left_and_right=None, lacks=()):
    """With `left_and_right`, those two contacts share an axis, which reads that when both are closed."""
    keys = dict(zip(INPUTS, random.Random(seed).sample(range(304, 318), len(INPUTS)), strict=True))

    def report(state, tick):
        power, brake, button = state
        closed = {*(f"POWER{n}" for n in POWER[power]), *(f"BRAKE{n}" for n in BRAKE[brake]), button}
        closed -= {None, *lacks}
        tokens = ["axis1=0 key544"]  # up and down are held for good
        if left_and_right is not None:
            both = {(0, 0): 127.5, (1, 0): 0, (0, 1): 255, (1, 1): left_and_right}
            tokens.append(f"axis0={both['POWER2' in closed, 'POWER3' in closed]}")
            closed -= {"POWER2", "POWER3"}
        if tick % 11:  # or else it flashes "nothing pressed"
            tokens += [f"key{keys[name]} button{keys[name] - 303}" for name in closed]
        return " ".join(tokens).encode()

    return report


def learn(report):
    store = Store(SHIPPED.get("classic"), "adapter")
    owner = Rehearsal(ContactTask(store.shipped), store, report)
    handles = {"power": "N", "brake": "EB"}
    for step in owner.flow.task.steps:
        if step.position:
            handles[step.name.split()[0]] = step.position
        owner.visit((*handles.values(), None if step.position else step.name))
    return owner


@pytest.mark.parametrize("left_and_right", [None, 0, 127.5])
@pytest.mark.parametrize("seed", range(3))
def test_every_notch_and_button_is_read_after_learning(seed, left_and_right):
    owner = learn(adapter(seed, left_and_right))
    for notch in (0, 1, 2, 3, 4, 5, 4, 3, 2, 1, 0):
        assert owner.stay((list(POWER)[notch], "B0", None), 11).power == notch
    assert [owner.stay(("N", name, None), 11).brake for name in BRAKE] == list(range(10))
    assert [owner.stay(("N", "B0", name), 11).buttons for name in BUTTONS] == [(name,) for name in BUTTONS]
    assert set(owner.save().buttons) == set(INPUTS)


def test_a_button_that_is_not_there_is_passed_over():
    assert "    SELECT: none" in learn(adapter(0, lacks=["SELECT"])).flow.lines


@pytest.mark.parametrize(
    ("report", "complaint"),
    [
        (adapter(0, lacks=["BRAKE3"]), "No input follows the contact BRAKE3"),
        (adapter(0, left_and_right=255), "N does not read as off"),
        (lambda state, tick: b"key304", "The power lever did not move"),
    ],
)
def test_an_adapter_that_cannot_be_read_safely_is_refused(report, complaint):
    with pytest.raises(UserError, match=complaint):
        learn(report)
