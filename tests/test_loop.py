"""The loop on a fake clock."""

import pytest

import bridge.loop
from bridge.loop import Loop


class Clock:
    """Every wait runs a millisecond over, as a real one does."""

    now_s = 100.0

    def __call__(self):
        return self.now_s

    def select(self, readers, writers, errors, timeout_s):
        self.now_s += timeout_s + 0.001
        return [], [], []


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(bridge.loop, "select", (clock := Clock()).select)
    return clock


def test_lateness_does_not_add_up(clock):
    loop = Loop(clock)
    loop.run(lambda: None, 600)
    assert (loop.ticks, loop.lost_ticks, clock.now_s) == (36000, 0, pytest.approx(700.001))


@pytest.mark.parametrize(
    ("stall_s", "lost"), [(0.08, 0), (5, 293)]
)  # 300 ticks: 1 is due, and 6 are caught up
def test_a_short_stall_is_caught_up_and_a_long_one_counted(clock, caplog, stall_s, lost):
    loop = Loop(clock)

    def tick():
        clock.now_s += stall_s * (loop.ticks == 30)

    loop.run(tick, 2)
    assert (loop.lost_ticks, clock.now_s) == (lost, pytest.approx(102.001 + lost / 60))
    assert ("Stalled" in caplog.text) == bool(lost)
