"""A noisy lever with crowded notches at one end, at any rate of reports."""

import random

import pytest

from bridge.controllers.profile import Lever
from bridge.controllers.quantizer import Quantizer
from bridge.handles import Notches

NOISE = 2
# The gaps are 2.5, 3.5, 6, 15 and 30 times the noise.
MARKS = {"B0": 30, "B1": 35, "B2": 42, "B3": 54, "B4": 84, "EB": 144}
PLACES = list(MARKS.values())
NOISY = Lever(marks=MARKS, travel=(30, 144), hysteresis=10, noise=((30, NOISE),))
NOTCHES = Notches(power=4, brake=4)


class Clocked(Quantizer):
    """Ticks 60 times a second, between its reports."""

    def __init__(self, lever=NOISY, role="brake", reports_per_s=50):
        super().__init__(role, lever, NOTCHES)
        self.now_s, self._ticks, self._report_s = 0, 0, 1 / reports_per_s
        self.rng = random.Random(7)

    def send(self, readings):
        """Each change of position, with the milliseconds since the first reading. None is no report."""
        start_s, changes, last = self.now_s, [], self.position
        for reading in readings:
            events = [(self.now_s, reading)]
            self.now_s += self._report_s
            while self._ticks / 60 < self.now_s - 1e-9:
                events.append((self._ticks / 60, None))
                self._ticks += 1
            for at_s, news in events:
                self.wait(at_s) if news is None else self.read(news, at_s)
                if self.position != last:
                    changes.append((round(1000 * (at_s - start_s)), last := self.position))
        return changes

    def stay(self, place, seconds=1, noise=NOISE):
        return self.send(self.rng.gauss(place, noise) for _ in range(round(seconds / self._report_s)))


@pytest.mark.parametrize("reports_per_s", [50, 200, 1000])
def test_every_move_counts_in_time_never_overshoots_and_then_stays(reports_per_s):
    brake = Clocked(reports_per_s=reports_per_s)
    brake.stay(PLACES[0])
    for notch in (1, 2, 3, 4, 5, 4, 3, 2, 1, 0, 5, 1, 4, 0, 2, 0, 3, 1):
        before = brake.position
        changes = brake.stay(PLACES[notch])
        assert changes[-1][1] == notch
        assert changes[-1][0] <= (60 if notch == 5 else 400)
        assert all(min(before, notch) <= passed <= max(before, notch) for _, passed in changes)


def test_a_device_that_reports_only_changes_needs_no_second_report():
    brake = Clocked()
    for notch in (1, 0, 2, 1, 5, 0):
        brake.send([PLACES[notch], *[None] * 25])
        assert brake.position == notch


def test_a_quiet_lever_is_read_exactly_as_it_would_be_with_no_averaging():
    quiet, plain = (Clocked(Lever(marks=MARKS, hysteresis=1, noise=noise)) for noise in (((30, 0.2),), ()))
    for place in random.Random(1).choices(PLACES, k=40):
        assert quiet.stay(place, 0.2, 0.2) == plain.stay(place, 0.2, 0.2)


def test_each_edge_averages_only_as_long_as_its_own_room_needs():
    brake = Clocked()
    brake.stay(PLACES[0], noise=0)
    first, second, third, fourth = (brake.stay(place, noise=0)[-1][0] for place in PLACES[1:5])
    assert 200 < first <= 400
    assert second > third > fourth
    assert fourth <= 40


def test_noise_counts_where_it_was_measured():
    brake = Clocked(Lever(marks=MARKS, hysteresis=10, noise=((30, 0.2), (42, 0.2), (144, 5))))
    brake.stay(30, noise=0)
    assert brake.stay(35, noise=0)[-1][0] <= 40


def test_a_fast_move_out_of_the_crowded_end_is_followed_at_once():
    brake = Clocked()
    brake.stay(PLACES[0])
    [(after_ms, notch)] = brake.stay(PLACES[4])
    assert (notch, after_ms <= 42) == (4, True)


def test_a_lever_resting_on_a_crowded_edge_does_not_flicker():
    brake = Clocked()
    brake.stay(48)
    assert len(brake.stay(48, 60)) <= 1


def test_no_single_spike_moves_a_crowded_lever():
    brake = Clocked()
    for place in PLACES:
        brake.stay(place, noise=0)
        for spike in range(0, 256, 2):
            assert not brake.send([spike, *[place] * 20]), (place, spike)


@pytest.mark.parametrize("spike", [0, 30, 84, 255])
@pytest.mark.parametrize("report", [1, 2])
def test_a_spike_on_the_way_does_not_delay_emergency(spike, report):
    brake = Clocked()
    brake.stay(84)
    [(after_ms, notch)] = brake.send([spike if index == report else 144 for index in range(6)])
    assert (notch, after_ms <= 60) == (5, True)


def test_two_spikes_are_no_emergency_nor_is_one_just_after_leaving_it():
    brake = Clocked()
    brake.stay(84)
    assert not brake.send([144, 84, 144, 84, 84, 84])
    fast = Clocked(reports_per_s=1000)
    fast.stay(144)
    assert [notch for _, notch in fast.send([*[84] * 27, 144, *[84] * 50])] == [4]


def test_a_first_reading_that_noise_puts_at_off_does_not_count_as_off():
    power = Clocked(Lever(marks={"N": 30, "P1": 35, "P4": 200}, hysteresis=10, noise=((30, 2),)), "power")
    assert [notch for _, notch in power.send([31, 31, 31, *[35] * 40])] == [1]


def test_a_broken_wire_is_caught_after_100_ms_and_leaves_no_trace_in_the_average():
    brake = Clocked()
    brake.stay(35)
    assert not brake.send([0] * 4 + [35] * 30)
    [(after_ms, notch)] = brake.send([0] * 10)
    assert (notch, brake.broken, 100 <= after_ms <= 117) == (None, True, True)
    assert ([notch for _, notch in brake.stay(35)], brake.broken) == ([1], False)


def test_a_new_train_forgets_no_position():
    power = Clocked(Lever(marks={"N": 30, "P": 70}, hysteresis=10, noise=((30, 2),)), "power")
    power.stay(70)
    power.fit(Notches(power=8, brake=8))
    assert power.position == 8
