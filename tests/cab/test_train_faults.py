"""A freight train that parts or jackknifes is a fault, like a lost controller."""

import pytest

from bridge.frame import Fault, Lamp
from tests.bench import Bench


@pytest.mark.parametrize(
    ("slack", "vehicles", "fault"),
    [("stretched", slice(40), Fault.PARTED), ("bunched", slice(40, None), Fault.JACKKNIFED)],
)
def test_it_cuts_power_and_applies_the_emergency_brake(slack, vehicles, fault):
    bench = Bench("freight", speed_kmh=10, braked=False, slack=slack)
    bench.plug("bids")(b"TRB0\nTRP0\nTRP2\n")
    assert bench.tick().power == 2
    bench.model.chain.speeds_ms[vehicles] += 3
    frame = bench.run(1)
    assert (frame.fault, frame.power, frame.brake) == (fault, 0, 9)
    assert frame.lamps & Lamp.INTERLOCK  # the power handle must come back to off
    assert fault.name.lower() in bench.says.notice
