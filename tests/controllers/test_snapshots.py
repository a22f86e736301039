"""An evdev snapshot is values while it is live, and text in a recording. Both must decode alike."""

import random

from bridge.controllers.inputs import Snapshot, parser
from tests.bench import profile


def test_its_text_is_what_recordings_have_always_held():
    snapshot = Snapshot(axis0=127.5, axis1=1.0, axis17=0.0, key30=1.0, key304=1.0, button1=1.0)
    assert bytes(snapshot) == b"axis0=127.5 axis1=1 axis17=0 key30 key304 button1"


def test_its_text_gives_the_very_same_inputs():
    rng, parse = random.Random(0), parser(profile("joystick"))
    for thousandths in 0, 1, 255_000, *rng.sample(range(255_000), 2000):
        snapshot = Snapshot(axis1=thousandths / 1000, key288=1.0, button1=1.0)
        assert parse(bytes(snapshot)) == parse(snapshot)
        assert (parse(snapshot)["axis1"], parse(snapshot)["button2"]) == (thousandths / 1000, None)
