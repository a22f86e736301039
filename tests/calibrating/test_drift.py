"""A potentiometer that has slipped: the cab's advice, and the refit from the two ends."""

import pytest

from bridge.calibrating.prompts import LANDMARKS, detents, smooth_route
from bridge.calibrating.refit import RefitTask, refittable_role
from bridge.errors import UserError
from tests.bench import Bench, profile
from tests.calibrating.owner import BRAKE, BRAKE_LEVELS, Rehearsal, ends_first, noisy, rehearse, tapered

DETENTS = [60 + 16 * notch for notch in range(10)]
SLIP = 45 / 4  # of a board's 1023
ADVICE = (
    "The brake of levers keeps resting off its marks. "
    "Quit, and run `cabbridge calibrate --refit --lever brake` on it"
)


def with_detents(places=DETENTS):
    owner = rehearse(route=detents("brake", "B0-B8,EB")).visit(*ends_first(*places))
    owner.save()
    return owner.store


def refit(store, *ends, report=None):
    task = RefitTask(store.current(), "brake", [], store.has_valve())
    return Rehearsal(task, store, report or noisy()).visit(*ends)


def drive(store, places):
    """The notch and the notice after resting for two seconds at each place."""
    bench, report, seen = Bench(), noisy(others=(0, 0, None)), []
    bench.desk.connect("levers", store.current())
    for place in places:
        for tick in range(120):
            bench.desk.feed("levers", report(place, tick), bench.time_s)
            bench.step()
        seen.append((bench.frame().brake, bench.says.notice))
    return seen


def test_a_slip_is_noticed_changes_no_file_and_is_cured_from_the_two_ends():
    store, slipped = with_detents(), [place - SLIP for place in DETENTS]
    stored = store.path.read_bytes()
    assert drive(store, DETENTS) == [(notch, "") for notch in range(10)]
    assert drive(store, slipped[8:4:-1]) == [(7, ""), (6, ""), (5, ADVICE), (4, ADVICE)]
    assert store.path.read_bytes() == stored

    owner = refit(store, slipped[0], slipped[-1])
    assert owner.ticks < 5 * 60
    owner.save()
    assert drive(store, slipped) == [(notch, "") for notch in range(10)]


def test_a_slip_of_a_whole_detent_shows_at_the_stop():
    places = [DETENTS[notch] - 15 for notch in (0, 3, 5, 2, 4, 6, 0)]
    assert [notice for _, notice in drive(with_detents(), places)] == [""] * 6 + [ADVICE]


def test_a_lever_held_between_detents_now_and_then_has_not_drifted():
    places = (60, 84, 84, 84, 84, 92, 108, 124, 132, 140, 60)
    assert {notice for _, notice in drive(with_detents(), places)} == {""}


def test_a_smooth_lever_may_rest_anywhere_but_beyond_its_stops():
    owner = rehearse(route=smooth_route("brake")).visit(35, 225, 130, 200)
    owner.save()
    assert {notice for _, notice in drive(owner.store, range(35, 226, 19))} == {""}
    assert drive(owner.store, (24, 100, 24))[-1] == (0, ADVICE)


def test_an_audio_taper_that_slipped_on_its_shaft_is_stretched_back():
    def places(slip):
        return [tapered(slip + 0.3 + 0.07 * notch) for notch in range(10)]

    owner = refit(with_detents(places(0)), places(0.05)[0], places(0.05)[-1])
    assert [owner.stay(place, 30).brake for place in places(0.05)] == list(range(10))


@pytest.mark.parametrize("turned", [lambda place: place, lambda place: 255 - place], ids=["rises", "falls"])
def test_a_valve_s_thresholds_move_too_and_it_stays_a_valve(turned):
    first = rehearse(route=LANDMARKS, is_valve=True).visit(*map(turned, BRAKE))
    first.save()
    owner = refit(first.store, turned(35 + SLIP), turned(225 + SLIP))
    assert {place: owner.stay(turned(place + SLIP), 30).brake for place in BRAKE_LEVELS} == BRAKE_LEVELS
    assert owner.save().valve


def test_an_end_that_has_left_the_scale_is_not_taken_for_a_shorter_travel():
    places = [5 + 24 * notch for notch in range(10)]
    marks = refit(with_detents(places), 5 - SLIP, 221 - SLIP).save().brake.marks
    assert list(marks.values()) == pytest.approx([0, *(place - SLIP for place in places[1:])], abs=0.3)


@pytest.mark.parametrize(
    ("ends", "report", "complaint"),
    [
        ((204, 60), None, "too different for drift"),
        ((60, 120), None, "too different for drift"),
        ((60, 204), noisy(field=2), "That was not the brake"),
        ((-30, 114), None, "too far to keep all its notches"),
    ],
)
def test_a_refit_that_will_not_do_is_refused(ends, report, complaint):
    with pytest.raises(UserError, match=complaint):
        refit(with_detents(), *ends, report=report)


def test_only_a_measured_lever_can_be_refitted():
    assert refittable_role(with_detents().current(), None) == "brake"
    with pytest.raises(UserError, match="Calibrate it first"):
        refittable_role(profile("raildriver"), None)
